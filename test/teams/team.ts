import { useServer } from '../support/server.js';

export const switchSharing = (server, sharing) => server.admin.call('update_settings', { sharing });

/** One server for a test file, with sharing on at the start of each test. */
export function useTeamServer() {
  const shared = useServer();
  beforeEach(() => switchSharing(shared.server, true));
  return shared;
}

/** People who may create agents. */
export const people = (server, ...names) =>
  Promise.all(names.map((name) => server.user(name, ['agent_manager'])));

/** 'ok', or the code of the refusal, so that a permitted case and its refusal read side by side. */
export const outcome = (call) =>
  call.then(
    () => 'ok',
    (error) => error.code ?? Promise.reject(error),
  );

export const outcomes = (...calls) => Promise.all(calls.map(outcome));

export const inProject = (active_project_id) => ({ active_project_id });

export const share = (owner, grantee, terms) => owner.call('share_memory', { grantee: grantee.id, ...terms });

/** Remembers a fact and grants it. The answer is the grant. */
export async function lend(owner, grantee, content, placement = {}, terms = {}) {
  const { memory_id } = await owner.remember(content, placement);
  return share(owner, grantee, { memory_id, ...terms });
}

export const handOff = (author, receiver, items, args = {}) =>
  author.call('suggest_memories', { items, hand_off_to: receiver.id, ...args });

export const addMember = (lead, project_id, member, rights = {}) =>
  lead.call('add_member', { project_id, user_id: member.id, ...rights });

export const change = (owner, principal, settings) =>
  owner.call('update_principal', { user_id: principal.id, ...settings });

export const inbox = async (person, args = {}) => (await person.call('list_inbox', args)).items;

export const ledger = async (person, direction) => (await person.call('list_grants', { direction })).grants;

export const recalled = async (person, query, args = {}) => (await person.recall(query, args)).sort();

/** A list's pages of two, up to five of them. */
export async function pagesOf(person, verb, field, args = {}) {
  const pages = [];
  let cursor;
  do {
    const page = await person.call(verb, { ...args, limit: 2, cursor });
    pages.push(page[field]);
    cursor = page.next_cursor;
  } while (cursor && pages.length < 5);
  return pages;
}

/** Long enough for a few calls on a busy machine. */
export const soon = () => new Date(Date.now() + 3000).toISOString();

/** Opens the event stream. `next` gives its next event, and undefined once it has ended. */
export async function follow(person, lastEventId?) {
  const response = await fetch(`${person.server.url}/v1/events`, {
    headers: {
      authorization: `Bearer ${person.token}`,
      ...(lastEventId && { 'last-event-id': lastEventId }),
    },
  });
  expect(response.headers.get('content-type')).toContain('text/event-stream');
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  const frames = [''];
  async function next() {
    while (frames.length === 1) {
      const { done, value } = await reader.read();
      if (done) return undefined;
      frames.push(...(frames.pop() + value).split('\n\n'));
    }
    const frame = frames.shift();
    if (frame.startsWith(':')) return next();
    const { id, event, data } = Object.fromEntries(frame.split('\n').map((line) => line.split(/: (.*)/)));
    return { id, event, data: JSON.parse(data) };
  }
  return { next, close: () => reader.cancel() };
}
