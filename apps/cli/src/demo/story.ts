import { EngramClient } from '#client';
import { printRecalled, printRecapItems } from '../memories.js';
import { print } from '../output.js';

interface Agent {
  name: string;
  id: string;
  client: EngramClient;
}

interface Project {
  name: string;
  project_id: string;
}

export interface Team {
  architect: Agent;
  implementer: Agent;
  checkout: Project;
  search: Project;
}

const QUESTION = 'How do we handle retries?';
const SOUND_FINDING = 'Payment retries must reuse the first idempotency key.';
const RASH_FINDING = 'We could drop the limit on payment retries.';

async function assemble(url: string, token: string): Promise<Team> {
  const admin = new EngramClient({ url, token });
  await admin.call('update_settings', { sharing: true });
  const checkout = await admin.call('create_project', { name: 'Checkout' });
  const search = await admin.call('create_project', { name: 'Search' });
  const hire = async (name: string): Promise<Agent> => {
    const { user_id, token } = await admin.call('create_agent', { name, grantee: true });
    for (const { project_id } of [checkout, search]) await admin.call('add_member', { project_id, user_id });
    return { name, id: user_id, client: new EngramClient({ url, token }) };
  };
  return { architect: await hire('architect'), implementer: await hire('implementer'), checkout, search };
}

async function remember({ name, client }: Agent, project: Project, content: string): Promise<void> {
  await client.call('remember', { content, active_project_id: project.project_id });
  print(`   ${name}, in ${project.name}: ${content}`);
}

async function ask({ name, client }: Agent, project: Project): Promise<void> {
  print(`   The ${name} asks in ${project.name}: "${QUESTION}"`);
  const { memories } = await client.call('recall', {
    query: QUESTION,
    active_project_id: project.project_id,
  });
  await printRecalled(memories);
}

async function handOff({ architect, implementer, checkout }: Team): Promise<void> {
  await implementer.client.call('suggest_memories', {
    items: [SOUND_FINDING, RASH_FINDING],
    hand_off_to: architect.id,
    active_project_id: checkout.project_id,
  });
  const [waiting] = (await architect.client.call('list_inbox')).items;
  print(`   The architect's inbox: ${waiting.title}. It accepts only one.`);
  const { recap_id } = waiting.action.args;
  const [sound, rash] = (await architect.client.call('get_recap', { recap_id })).items;
  await architect.client.call('review_recap', {
    recap_id,
    accept: [sound.memory_id],
    reject: [rash.memory_id],
  });
  await printRecapItems(await architect.client.call('get_recap', { recap_id }));
}

/** Plays the demo step by step. Each table that it prints is a real answer to that agent's own token. */
export async function tellStory(url: string, adminToken: string, stop: AbortSignal): Promise<Team> {
  let steps = 0;
  const step = (text: string): void => {
    stop.throwIfAborted();
    print(`\n${++steps}. ${text}`);
  };

  step('Two agents work on two projects, Checkout and Search. Each has a memory of its own.');
  const team = await assemble(url, adminToken);
  const { architect, implementer, checkout, search } = team;
  await remember(architect, checkout, 'Payment retries stop after three attempts.');
  await remember(architect, search, 'Indexing retries may move to a queue next year.');
  await remember(implementer, checkout, 'The code for retries is in src/pay/retry.ts.');
  await remember(implementer, search, 'Search retries a failed query once.');

  step('The architect shares its Checkout memories. The Via column tells "own" from "shared".');
  const { grant_id } = await architect.client.call('share_memory', {
    grantee: implementer.id,
    project_id: checkout.project_id,
  });
  await ask(implementer, checkout);

  step("The grant stops at Checkout: the architect's note on Search stays private.");
  await ask(implementer, search);

  step('The implementer hands off two findings. The architect inherits nothing without saying yes.');
  await handOff(team);
  await ask(architect, checkout);

  step('The architect revokes its grant, and "three attempts" is out of reach at once.');
  await architect.client.call('revoke_grant', { grant_id });
  await ask(implementer, checkout);
  print('   The accepted finding is still shared: accepting an item grants it back to its sender.');
  return team;
}
