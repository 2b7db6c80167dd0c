import type { EngramClient } from '#client';
import type { Team } from './story.js';

const BRIEF = `# Checkout

Checkout takes a basket and turns it into a paid order. It never stores card numbers.

## Charges

Every call to Stripe carries an idempotency key, made from the order id. A webhook confirms the charge.

## Sessions

Refresh tokens are single-use, and last for 30 days.
`;

const NOTES = [
  'We chose PostgreSQL over MySQL for Checkout because of its JSONB support.',
  'Stripe webhooks reach Checkout through the Kafka topic orders.v2.',
  'Kafka keeps orders.v2 for seven days, so a replay must start within a week.',
  'The Ledger service reads orders.v2 and writes to PostgreSQL.',
  'Stripe rejects a reused idempotency key after 24 hours.',
];

const CHAT =
  'We decided to move Checkout sessions from Redis to PostgreSQL. Redis must stay for rate limits.';

async function fillMemory(person: EngramClient, { checkout, search }: Team): Promise<void> {
  const inCheckout = { active_project_id: checkout.project_id };
  await person.call('remember_batch', { memories: NOTES.map((content) => ({ content, ...inCheckout })) });
  await person.call('remember', {
    content: 'Search rebuilds its index from Kafka every night.',
    active_project_id: search.project_id,
  });
  await person.call('remember', {
    content: 'I prefer small pull requests, with the reason in the description.',
  });
  const { memory_id } = await person.call('remember', {
    content: 'Releases are cut on Thursdays.',
    valid_from: '2025-01-06',
  });
  await person.call('revise_memory', {
    memory_id,
    content: 'Releases are cut on Tuesdays.',
    valid_from: '2025-09-01',
  });
  await person.call('add_turns', {
    context_id: 'session-storage',
    turns: [{ role: 'user', content: CHAT }],
    ...inCheckout,
  });
}

async function fillInbox(person: EngramClient, { architect, implementer, checkout }: Team): Promise<void> {
  const { project_id } = checkout;
  const inCheckout = { active_project_id: project_id };
  const { user_id } = await person.call('whoami');
  await architect.client.call('share_memory', { grantee: user_id, project_id });
  const items = [
    'Stripe times out after 80 seconds.',
    'The webhook signature check could be skipped in staging.',
  ];
  await implementer.client.call('suggest_memories', { items, hand_off_to: user_id, ...inCheckout });

  const title = 'Checkout brief';
  const brief = await person.call('save_article', { title, content: BRIEF, ...inCheckout });
  await person.call('declare_article', { project_id, article_id: brief.article_id });
  const draft = await architect.client.call('save_article', {
    title,
    content: BRIEF.replace('30 days', '14 days'),
    ...inCheckout,
  });
  await architect.client.call('propose_article', {
    project_id,
    article_id: draft.article_id,
    revises: brief.article_id,
    note: 'Shorter sessions limit what a stolen token is worth.',
  });

  for (const content of ['Staging runs in Frankfurt.', 'Staging runs in Dublin.'])
    await person.call('remember', { content });
}

/** Gives the agents' owner some memories and an inbox to look at in the Explorer. */
export async function furnish(person: EngramClient, team: Team): Promise<void> {
  await fillMemory(person, team);
  await fillInbox(person, team);
}
