import { randomUUID } from 'node:crypto';
import { nsecEncode } from 'nostr-tools/nip19';
import { TREATMENTS } from '#quarantine';
import { PROJECTIONS } from '../../apps/server/src/features.js';
import { eventually } from '../support/eventually.js';
import {
  addMember,
  change,
  handOff,
  inProject,
  lend,
  outcome,
  outcomes,
  switchSharing,
} from '../teams/team.js';
import { bind, relay, roster, say, secretOf, signer, texts, useWorkspace } from './workspace.js';

const { shared, cast, ingest } = useWorkspace();
const stranger = signer(2);

let admin, adapter, ann, bob;
beforeAll(async () => {
  ({ admin, adapter, ann, bob } = cast);
  await switchSharing(shared.server, true);
  await change(admin, bob, { grantee: true });
});

it('rejects bad events one by one, and records the rest once, also in a race', async () => {
  const channel = randomUUID();
  const good = say(ann, channel, 'good');
  const bad = [
    { ...good, content: 'altered' },
    { ...say(bob, channel, 'x'), sig: good.sig },
    null,
    say(ann, channel, nsecEncode(secretOf(9))),
  ];
  expect(await ingest(...bad, good, good, say(stranger, channel, 'hi'))).toMatchObject([
    ...bad.map(() => ({ status: 'rejected' })),
    { status: 'recorded', user_id: ann.id },
    { status: 'duplicate' },
    { status: 'recorded', user_id: null },
  ]);
  const raced = say(ann, channel, 'raced');
  const results = (await Promise.all([ingest(raced), ingest(raced)])).flat();
  expect(results.map(({ status }) => status).sort()).toEqual(['duplicate', 'recorded']);
  expect(await texts(ann, channel)).toEqual(['good', 'raced']);
  expect(await ann.list()).toEqual([]);
  const slack = await admin.withNewToken({ role: 'ingest', issuer: 'slack:T1' });
  expect(
    await outcomes(
      ...[admin, ann, slack].map((who) => who.call('ingest_channel_events', { relay, events: [] })),
    ),
  ).toEqual(['ok', 'forbidden', 'forbidden']);
});

it('announces by id what is new and still open, until it is acknowledged', async () => {
  const [project, channel] = [await ann.project(), randomUUID()];
  await addMember(ann, project, bob);
  const outbox = async (args = {}) => (await adapter.call('list_outbox', { relay, ...args })).announcements;
  const offer = () => handOff(ann, bob, [`Private finding ${randomUUID()}.`], inProject(project));
  await offer();
  await ingest(roster(channel, [ann, bob]));
  await bind(ann, project, channel);
  expect(await outbox()).toEqual([]);
  const waiting = outbox({ wait_seconds: 60 });
  const { recap_id } = await offer();
  const [first] = await waiting;
  expect(first).toMatchObject({
    channel_id: channel,
    mentions: [bob.key],
    text: expect.stringContaining(recap_id),
  });
  expect(first.text).not.toContain('Private');
  const acknowledge = () => adapter.call('acknowledge_outbox', { announcement_ids: [first.announcement_id] });
  expect([await acknowledge(), await acknowledge()]).toEqual([{ acknowledged: 1 }, { acknowledged: 0 }]);

  const withdrawn = await offer();
  const { grant_id } = await lend(ann, bob, 'A shared fact.', inProject(project));
  expect(await outbox()).toHaveLength(2);
  await ann.call('withdraw_recap', { recap_id: withdrawn.recap_id });
  await ann.call('revoke_grant', { grant_id });
  expect(await outbox()).toEqual([]);
  expect(await outcome(ann.call('list_outbox', { relay }))).toBe('forbidden');
});

it('announces a proposal to each lead, by id, until it is decided', async () => {
  const [project_id, channel] = [await ann.project(), randomUUID()];
  await addMember(ann, project_id, bob, { delegate: true });
  const cy = await shared.server.user();
  await addMember(ann, project_id, cy);
  await ingest(roster(channel, [ann, bob]));
  await bind(ann, project_id, channel);
  const { article_id } = await cy.call('save_article', { title: 'Private title', content: 'Text.' });
  const { proposal_id } = await cy.call('propose_article', { project_id, article_id });

  const first = await adapter.call('list_outbox', { relay, limit: 1 });
  const second = await adapter.call('list_outbox', { relay, cursor: first.next_cursor });
  const posted = [...first.announcements, ...second.announcements];
  expect(posted.map(({ mentions }) => mentions)).toEqual([[ann.key], [bob.key]]);
  expect(posted[0].text).toBe(
    `A proposal waits for you in Engram: ${proposal_id} (open it with get_proposal)`,
  );
  await bob.call('review_proposal', { proposal_id, decision: 'reject' });
  expect((await adapter.call('list_outbox', { relay })).announcements).toEqual([]);
});

describe('what a token forwarded', () => {
  const forward = (who, ...events) => who.call('ingest_channel_events', { relay, events });
  const subjectsOf = (events) => events.map(({ subject }) => subject);

  /** Waits until the clock has left the time of the token's last write, and gives a time after it. */
  async function afterWritesOf({ tokenId }) {
    const { events } = await admin.call('audit_writes', { token_id: tokenId, limit: 200 });
    const last = Date.parse(events.at(-1).recorded_at);
    await eventually(() => expect(Date.now()).toBeGreaterThan(last));
    return new Date(last + 1).toISOString();
  }

  it('is in its audit among its other writes, in order, page by page and without text', async () => {
    const [token, channel] = [await admin.withNewToken({ role: 'owner' }), randomUUID()];
    const posts = [...'abcd'].map((text) => say(ann, channel, `Zorblat ${text}`));
    const first = await token.project();
    const since = await afterWritesOf(token);
    await forward(token, ...posts.slice(0, 3));
    const until = await afterWritesOf(token);
    const second = await token.project();
    await ingest(say(ann, channel, 'Forwarded with another token.'));
    await forward(token, posts[3], posts[0]);

    const audit = (who, args = {}) => who.call('audit_writes', { token_id: token.tokenId, ...args });
    const written = async (args) => {
      const events = [];
      for (let cursor; cursor !== null;) {
        const page = await audit(admin, { ...args, cursor });
        events.push(...page.events);
        cursor = page.next_cursor;
      }
      return subjectsOf(events);
    };
    const [a, b, c, d] = posts.map(({ id }) => id);
    for (const limit of [1, 2, 3, 50]) expect(await written({ limit })).toEqual([first, a, b, c, second, d]);
    expect(await written({ since, until, limit: 2 })).toEqual([a, b, c]);
    expect(JSON.stringify(await audit(token))).not.toContain('Zorblat');
    expect(await outcome(audit(ann))).toBe('not_found');
  });

  it('is counted and kept by its quarantine, from the given time', async () => {
    const [token, channel] = [await admin.withNewToken({ role: 'ingest' }), randomUUID()];
    const project = await ann.project();
    await addMember(ann, project, bob);
    await ingest(roster(channel, [ann, bob]));
    await bind(ann, project, channel);
    await handOff(ann, bob, ['A finding.'], inProject(project));
    const before = say(ann, channel, 'before');
    await forward(token, before);
    const since = await afterWritesOf(token);
    await forward(token, ...Array.from({ length: 102 }, (_, at) => say(stranger, channel, `${at}`)));
    await forward(token, ann.sign(5, [['e', before.id]]), roster(channel, [ann, bob, stranger]));
    const [{ announcement_id }] = (await token.call('list_outbox', { relay })).announcements;
    await token.call('acknowledge_outbox', { announcement_ids: [announcement_id] });
    await ingest(say(ann, channel, 'Forwarded with another token.'));

    const quarantine = (who, args = {}) =>
      who.call('quarantine_token', { token_id: token.tokenId, since, ...args });
    expect(await outcome(quarantine(ann))).toBe('not_found');
    const rehearsed = await quarantine(admin, { dry_run: true });
    const { kept, quarantine_id } = await quarantine(admin);
    expect(kept).toEqual(rehearsed.kept);
    expect(kept.by_type.map(({ type, reason, count }) => `${type} ${reason} ${count}`).sort()).toEqual([
      'outbox.acknowledged acknowledged 1',
      'talk.recorded signed 103',
      'talk.removed irreversible 1',
      'talk.state_recorded signed 1',
      'text.erased irreversible 1',
    ]);
    expect([kept.count, kept.events.length, kept.truncated]).toEqual([107, 100, true]);
    expect(subjectsOf(kept.events)).toContain(announcement_id);
    expect(await outcome(forward(token))).toBe('unauthenticated');
    expect((await admin.call('undo_quarantine', { quarantine_id })).undo.kept.by_type).toMatchObject([
      { reason: 'still_revoked' },
    ]);
  });

  it('has a reason to be kept, whatever its type', () => {
    const types = PROJECTIONS.channels.flatMap(({ on }) => Object.keys(on));
    expect(types).toContain('talk.recorded');
    expect(types.filter((type) => typeof TREATMENTS[type] !== 'string')).toEqual([]);
  });
});

it('rebuilds the same tables from the log', async () => {
  expect(await admin.call('rebuild', { compare: true })).toMatchObject({ state: 'done', differences: [] });
});
