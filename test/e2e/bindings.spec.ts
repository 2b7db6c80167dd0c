import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { npubEncode, nsecEncode } from 'nostr-tools/nip19';
import { finalizeEvent, getPublicKey } from 'nostr-tools/pure';
import { expectRefusal, Sandbox } from '../cli/harness.js';
import { connectMcp } from '../support/mcp.js';
import { refusal } from '../support/person.js';
import { useServer } from '../support/server.js';
import { outcome, outcomes, people } from '../teams/team.js';

const shared = useServer({ ENGRAM_LOG_LEVEL: 'debug' });
const box = new Sandbox();
afterAll(() => box.dispose());

let ann, bob, admin;
beforeAll(async () => {
  admin = shared.server.admin;
  [ann, bob] = await people(shared.server, 'Ann', 'Bob');
});

let keys = 0;
function newKey() {
  const secret = Uint8Array.from(createHash('sha256').update(`key ${keys++}`).digest());
  const hex = getPublicKey(secret);
  const sign = (event) => finalizeEvent({ created_at: 1_700_000_000, ...event }, secret);
  return { hex, npub: npubEncode(hex), nsec: nsecEncode(secret), sign };
}

const named = (key) => ({ issuer: 'nostr', external_id: key.npub });
const bind = (person, key, args = {}) => person.call('create_binding', { ...named(key), ...args });
const retire = (person, { binding_id }, valid_to?) => person.call('retire_binding', { binding_id, valid_to });
const holder = async (key, valid_at?, known_at?) =>
  (await bob.call('resolve_binding', { ...named(key), valid_at, known_at })).user_id;
const challenge = async (person, { binding_id }) =>
  (await person.call('challenge_binding', { binding_id })).event;
const prove = (person, { binding_id }, event) => person.call('prove_binding', { binding_id, event });

it('resolves to nobody before a binding, and to the old holder before a change', async () => {
  const key = newKey();
  const first = await bind(ann, key, { valid_from: '2020-01-01' });
  expect(first).toMatchObject({ external_id: key.hex, backdated: true, proven: false, status: 'live' });
  await retire(ann, first, '2021-01-01');
  expect(await outcome(bind(bob, key, { valid_from: '2020-12-31' }))).toBe('conflict');
  await bind(bob, key, { valid_from: '2021-01-01' });

  const times = ['2019-12-31', '2020-01-01', '2021-01-01'];
  expect(await Promise.all(times.map((time) => holder(key, time)))).toEqual([null, ann.id, bob.id]);
  expect(await holder(key, '2021-06-01', first.recorded_at)).toBe(ann.id);
  expect(await holder(key, '2020-06-01', '2020-06-01')).toBeNull();

  const listed = async (person, args = {}) =>
    (await person.call('list_bindings', { ...named(key), ...args })).bindings.map(({ user_id }) => user_id);
  expect([await listed(ann), await listed(admin)]).toEqual([[ann.id], [ann.id, bob.id]]);
  const { next_cursor: cursor } = await admin.call('list_bindings', { ...named(key), limit: 1 });
  expect(await listed(admin, { cursor })).toEqual([bob.id]);
  expect(await listed(admin, { valid_at: '2021-06-01', known_at: first.recorded_at })).toEqual([ann.id]);
});

it('gives a key that was only claimed to whoever signs for it, and never a proven or retired one', async () => {
  const claimOf = (key, { id }, created_at = Math.floor(Date.now() / 1000)) =>
    key.sign({ kind: 27_077, tags: [['claim', id]], content: '', created_at });
  const [squatted, proven, retired] = [newKey(), newKey(), newKey()];
  const since = { valid_from: '2020-01-01' };
  await bind(bob, squatted, since);
  const held = await bind(bob, proven, since);
  await prove(bob, held, proven.sign(await challenge(bob, held)));
  await retire(bob, await bind(bob, retired, since));

  const take = (key, claim) => outcome(bind(ann, key, { ...since, claim }));
  expect([await take(proven, claimOf(proven, ann)), await take(retired, claimOf(retired, ann))]).toEqual([
    'conflict',
    'conflict',
  ]);
  const unfit = [claimOf(proven, ann), claimOf(squatted, bob), claimOf(squatted, ann, 1_700_000_000), {}];
  for (const claim of unfit) expect(await take(squatted, claim)).toBe('invalid_argument');
  expect(await holder(squatted)).toBe(bob.id);

  const env = { ENGRAM_URL: shared.server.url, ENGRAM_TOKEN: ann.token, ENGRAM_NOSTR_KEY: squatted.nsec };
  await box.json(['binding', 'create', '--valid-from', '2020-01-01'], { env });
  expect([await holder(squatted), await holder(squatted, '2020-06-01')]).toEqual([ann.id, ann.id]);
});

it('gives a key to one of those who race for it, however they spell it', async () => {
  const key = newKey();
  const spellings = [key.hex, key.npub, key.hex.toUpperCase()];
  const calls = [ann, bob].flatMap((person) =>
    spellings.map((external_id) => bind(person, key, { external_id })),
  );
  expect((await outcomes(...calls)).sort()).toEqual([...Array(5).fill('conflict'), 'ok']);
});

it('keeps the Slack ids of two teams apart, and answers a retry as before', async () => {
  const args = { issuer: 'slack:T1', external_id: 'U1', idempotency_key: 'slack' };
  const binding = await ann.call('create_binding', args);
  expect(binding).toMatchObject({ backdated: false, status: 'live' });
  expect(await ann.call('create_binding', args)).toEqual(binding);
  expect((await bob.call('create_binding', { ...args, issuer: 'slack:T2' })).user_id).toBe(bob.id);
  expect(await outcome(challenge(ann, binding))).toBe('invalid_argument');
});

it("has an agent's key bound from above, and lets the agent check it", async () => {
  const lead = await ann.agent('Lead', { token_role: 'owner', roles: ['agent_manager'] });
  const [worker, restricted, key] = [await lead.agent('Worker'), await ann.withNewToken(), newKey()];
  const forLead = (person) => bind(person, key, { user_id: lead.id });
  expect(await outcomes(...[lead, restricted, admin, bob].map(forLead))).toEqual([
    'forbidden',
    'forbidden',
    'forbidden',
    'not_found',
  ]);
  expect(await outcome(bind(admin, key, { user_id: ann.id }))).toBe('forbidden');
  expect(await outcome(bind(lead, newKey(), { user_id: worker.id }))).toBe('ok');
  const binding = await forLead(ann);
  expect((await lead.call('whoami')).bindings).toMatchObject([{ npub: key.npub, proven: false }]);
  const mcp = await connectMcp(lead);
  expect(await mcp.call('check_binding', named(key))).toEqual({ matches: true, proven: false });
  expect(await worker.call('check_binding', named(key))).toEqual({ matches: false });

  expect(await outcomes(...[lead, restricted, bob].map((person) => retire(person, binding)))).toEqual([
    'forbidden',
    'forbidden',
    'not_found',
  ]);
  expect((await retire(ann, binding)).status).toBe('retired');
  expect(await mcp.call('check_binding', named(key))).toEqual({ matches: false });
  expect((await lead.call('whoami')).bindings).toEqual([]);
});

it('lets an administrator void the past of a binding that was never true', async () => {
  const key = newKey();
  const mistaken = await retire(bob, await bind(bob, key, { valid_from: '2020-01-01' }));
  const claim = () => outcome(bind(ann, key, { valid_from: '2020-01-01' }));
  expect(await claim()).toBe('conflict');
  expect((await retire(admin, mistaken, mistaken.valid_from)).status).toBe('void');
  expect(await claim()).toBe('ok');
  expect(await holder(key, '2020-06-01')).toBe(ann.id);
  expect(await holder(key, '2020-06-01', mistaken.retired_at)).toBe(bob.id);
});

it('proves a binding by its latest challenge, signed by its key, once', async () => {
  const key = newKey();
  const binding = await bind(ann, key);
  const [stale, latest] = [await challenge(ann, binding), await challenge(ann, binding)];
  const wrong = [key.sign(stale), newKey().sign(latest), { ...key.sign(latest), created_at: 1 }, 'text'];
  expect(await outcomes(...wrong.map((event) => prove(ann, binding, event)))).toEqual(
    wrong.map(() => 'invalid_argument'),
  );
  expect(await outcomes(challenge(bob, binding), challenge(admin, binding))).toEqual([
    'not_found',
    'forbidden',
  ]);
  expect((await prove(ann, binding, key.sign(latest))).proven).toBe(true);
  expect(await outcome(prove(ann, binding, key.sign(latest)))).toBe('conflict');
  const provenAt = async (known_at?) =>
    (await bob.call('resolve_binding', { ...named(key), known_at })).proven;
  expect([await provenAt(binding.recorded_at), await provenAt()]).toEqual([false, true]);
});

it('refuses a secret key in any argument, and neither echoes nor logs it', async () => {
  const key = newKey();
  const { binding_id } = await bind(ann, key);
  const verbs = {
    create_binding: { ...named(key), user_id: ann.id, valid_from: '2020-01-01', idempotency_key: 'k' },
    list_bindings: { ...named(key), user_id: ann.id, binding_id, cursor: undefined },
    retire_binding: { binding_id },
    resolve_binding: named(key),
    check_binding: named(key),
    challenge_binding: { binding_id },
    prove_binding: { binding_id, event: {} },
  };
  const telltale = key.nsec.slice(10, 40);
  for (const [verb, args] of Object.entries(verbs))
    for (const name of Object.keys(args))
      for (const secret of [key.nsec, key.nsec.toUpperCase(), `${key.nsec.slice(0, -1)}b`]) {
        const { code, detail } = await refusal(ann.call(verb, { ...args, [name]: secret }));
        expect([verb, name, code]).toEqual([verb, name, 'invalid_argument']);
        expect(detail.toLowerCase()).not.toContain(telltale);
      }
  expect((await refusal(retire(ann, { binding_id: key.nsec.slice(5) }))).detail).not.toContain(telltale);
  expect(shared.server.output.toLowerCase()).not.toContain(telltale);
});

it('voids what a quarantined token bound, and an undo brings back what is still free', async () => {
  const suspect = await ann.withNewToken({ role: 'owner' });
  const [plain, retired, taken, refused, vouched, own] = Array.from({ length: 6 }, newKey);
  const since = { valid_from: '2020-01-01' };
  await bind(suspect, plain, since);
  await retire(ann, await bind(suspect, retired, since), '2021-01-01');
  await bind(suspect, taken, since);
  const unwanted = await bind(suspect, refused, since);
  const proven = await bind(suspect, vouched, since);
  await prove(ann, proven, vouched.sign(await challenge(ann, proven)));
  await retire(suspect, await bind(ann, own, since));
  const holders = (time?) =>
    Promise.all([plain, retired, taken, refused, vouched, own].map((key) => holder(key, time)));

  const { quarantine_id, kept, imposed_at } = await ann.call('quarantine_token', {
    token_id: suspect.tokenId,
  });
  expect(await holders('2020-06-01')).toEqual([null, null, null, null, ann.id, ann.id]);
  expect(kept.events.map(({ reason }) => reason)).toEqual(['later_work', 'would_widen']);

  await bind(bob, taken);
  await retire(ann, unwanted);
  const { undo } = await ann.call('undo_quarantine', { quarantine_id });
  expect(undo.kept.events.map(({ reason }) => reason)).toContain('key_taken');
  expect(await holders('2020-06-01')).toEqual([ann.id, ann.id, null, null, ann.id, ann.id]);
  expect(await holders()).toEqual([ann.id, null, bob.id, null, ann.id, null]);
  expect(await holder(plain, '2020-06-01', imposed_at)).toBeNull();
});

it('binds, proves, checks and voids from the command line', async () => {
  const [agent, key] = [await ann.agent(), newKey()];
  const as = ({ token }, env = {}) => ({
    env: { ENGRAM_URL: shared.server.url, ENGRAM_TOKEN: token, ...env },
  });
  const file = join(box.root, 'agent.key');
  writeFileSync(file, `${key.nsec}\n`);
  const { binding_id } = await box.json(['binding', 'create', key.npub, '--user', agent.id], as(ann));
  expect((await box.json(['binding', 'prove', binding_id, '--key-file', file], as(ann))).proven).toBe(true);

  const [matching, listed, resolved] = await Promise.all([
    box.run(['check-binding'], as(agent, { ENGRAM_NOSTR_KEY: key.nsec })),
    box.run(['binding', 'list', key.npub], as(ann)),
    box.run(['binding', 'resolve', key.npub], as(bob)),
    expectRefusal(box.run(['check-binding', key.npub], as(bob)), 'is not bound'),
    expectRefusal(box.run(['check-binding', key.nsec], as(agent)), /^Give the public key as an npub[^1]*$/),
  ]);
  expect(matching).toMatchObject({ code: 0, stdout: expect.stringContaining(key.npub) });
  expect(listed.stdout).toContain(binding_id);
  expect(resolved.stdout).toBe(`${agent.id} (proven)\n`);
  expect((await box.json(['binding', 'retire', binding_id, '--void'], as(admin))).status).toBe('void');
});
