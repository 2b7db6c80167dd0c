import { randomUUID } from 'node:crypto';
import { Sandbox } from '../cli/harness.js';
import { connectMcp } from '../support/mcp.js';
import { addMember, inbox, outcome, outcomes } from '../teams/team.js';
import {
  bind,
  list,
  metadata,
  prove,
  read,
  relay,
  relayKey,
  roster,
  say,
  seconds,
  signer,
  useWorkspace,
} from './workspace.js';

const { shared, cast, speaker, ingest } = useWorkspace();
const box = new Sandbox();
afterAll(() => box.dispose());

let admin, adapter, ann, bob, eve;
beforeAll(() => {
  ({ admin, adapter, ann, bob, eve } = cast);
});

const channelsOf = async (who, project_id) =>
  (await who.call('list_project_channels', { project_id })).channels;

it('binds for leads only, resolves a shared room to none, and attributes talk to the parent unless declared', async () => {
  const [project, other, channel] = [await ann.project(), await eve.project(), randomUUID()];
  await addMember(ann, project, bob);
  await ingest(roster(channel, [ann]));
  const restricted = await ann.withNewToken({ role: 'restricted' });
  expect(
    await outcomes(
      ...[ann, bob, eve, restricted].map((who) => bind(who, project, channel, { visibility: 'private' })),
    ),
  ).toEqual(['ok', 'forbidden', 'not_found', 'forbidden']);
  const resolve = (who) =>
    who.call('resolve_channel', { relay: 'wss://RELAY.example:443/', channel_id: channel });
  expect([(await resolve(bob)).project_id, (await resolve(eve)).project_id]).toEqual([project, null]);

  const { channels } = await (await connectMcp(bob)).call('list_project_channels', { project });
  expect(channels).toMatchObject([{ channel_id: channel }]);

  const sub = await ann.project('Sub', { parent_id: project });
  expect(await channelsOf(ann, sub)).toEqual([]);
  await ann.call('inherit_channels', { project_id: sub, inherit: true });
  expect(await channelsOf(ann, sub)).toMatchObject([
    { state: 'bound', inherited_from: project, visibility_noted_at: expect.any(String) },
  ]);
  await expect(ann.call('unbind_channel', { project_id: sub, channel_id: channel })).rejects.toThrow(
    /inherited/,
  );
  await ingest(
    say(ann, channel, 'a'),
    say(ann, channel, 'b', [['project', sub]]),
    say(bob, channel, 'c', [
      ['project', sub],
      ['p', ann.key],
    ]),
  );
  expect((await read(ann, channel)).map(({ project_id }) => project_id)).toEqual([project, sub, project]);

  await ingest(roster(channel, [ann, eve]));
  await bind(eve, other, channel);
  expect(await resolve(ann)).toEqual({ project_id: null, shared: true });
  await eve.call('unbind_channel', { project_id: other, channel_id: channel });
  expect((await resolve(ann)).project_id).toBe(project);
});

it('lets no stranger to a channel make a shared room of it', async () => {
  const [project, channel] = [await ann.project(), randomUUID()];
  await addMember(ann, project, bob);
  await bind(ann, project, channel);
  const claimant = await speaker(7, { proven: false });
  const agent = Object.assign(await admin.agent(), signer(8));
  const { binding_id } = await admin.call('create_binding', {
    issuer: 'nostr',
    external_id: agent.key,
    user_id: agent.id,
  });
  await prove(admin, binding_id, agent);
  await ingest(list(relayKey, 39002, channel, [ann, claimant, agent], seconds() - 5));
  const join = async (who) => bind(who, await who.project(), channel);
  expect(await outcomes(...[eve, claimant].map(join))).toEqual(['forbidden', 'forbidden']);
  expect(await channelsOf(ann, project)).toMatchObject([{ shared: false }]);
  await ingest(list(relayKey, 39002, channel, [eve, agent]));
  expect(await outcomes(...[eve, bob, admin].map(join))).toEqual(['ok', 'forbidden', 'ok']);
});

it('lets an administrator end a shared room, and the roster keep out one who has left', async () => {
  const [squat, project, channel_id] = [await eve.project(), await ann.project(), randomUUID()];
  await bind(eve, squat, channel_id);
  await ingest(roster(channel_id, [ann, eve]));
  await bind(ann, project, channel_id);
  const resolve = () => ann.call('resolve_channel', { relay, channel_id });
  expect(await resolve()).toEqual({ project_id: null, shared: true });

  const { events } = await admin.call('read_log', { type: 'channel.bound', user_id: eve.id });
  const { project_id } = events.find(({ data }) => data.channel_id === channel_id).data;
  const unbind = (who, id = project_id) => who.call('unbind_channel', { project_id: id, channel_id });
  const auditor = await shared.server.user('Auditor', ['auditor']);
  expect(await outcomes(unbind(ann), unbind(auditor), unbind(admin, 'project:none'))).toEqual([
    'not_found',
    'not_found',
    'not_found',
  ]);
  await unbind(admin);
  expect(await resolve()).toEqual({ project_id: project, shared: false });

  await unbind(ann, project);
  await ingest(roster(channel_id, [ann]));
  expect(await outcome(bind(eve, squat, channel_id))).toBe('forbidden');
  expect(await outcome(bind(ann, project, channel_id))).toBe('ok');
});

it("completes an intent only by the actor's matching event", async () => {
  const project_id = await ann.project();
  const env = { ENGRAM_URL: shared.server.url, ENGRAM_TOKEN: ann.token };
  const { intent_id, channel_id, event } = await box.json(
    ['channel', 'create', 'work', '--relay', relay, '--project', project_id],
    { env },
  );
  const status = async (id) => (await ann.call('get_intent', { intent_id: id })).status;
  expect(await inbox(ann)).toMatchObject([{ item_id: intent_id }]);
  expect((await adapter.call('list_relay_channels', { relay })).channels).toContainEqual({
    channel_id,
    forward: 'intents',
  });
  expect(await outcome(bob.call('get_intent', { intent_id }))).toBe('not_found');
  await ingest(
    bob.sign(event.kind, event.tags),
    ann.sign(event.kind, [...event.tags, ['visibility', 'open']]),
  );
  expect(await status(intent_id)).toBe('pending');
  await ingest(
    metadata(relayKey, channel_id),
    roster(channel_id, [ann]),
    ann.sign(event.kind, event.tags),
    say(ann, channel_id, 'Welcome.'),
  );
  expect(await status(intent_id)).toBe('completed');
  expect(await channelsOf(ann, project_id)).toMatchObject([{ channel_id, name: 'work' }]);
  expect(await read(ann, channel_id)).toMatchObject([{ content: 'Welcome.', project_id }]);
  expect((await box.run(['channel', 'read', channel_id, '--relay', relay], { env })).stdout).toContain(
    '  Welcome.',
  );

  const enrol = ({ id }, role?) =>
    ann.call('create_intent', { kind: 'add_member', relay, channel_id, user_id: id, role });
  await addMember(ann, project_id, bob);
  expect(await outcome(enrol(eve))).toBe('not_found');
  const both = [await enrol(bob), await enrol(bob, 'admin')];
  await ann.call('cancel_intent', { intent_id: both[1].intent_id });
  await ingest(...both.map(({ event }) => ann.sign(event.kind, event.tags)));
  expect([await status(both[0].intent_id), await status(both[1].intent_id)]).toEqual([
    'completed',
    'cancelled',
  ]);
  expect(await inbox(ann)).toEqual([]);
});

it('undoes the links and intents of a quarantined token, and brings its links back on an undo', async () => {
  const project_id = await ann.project();
  const sub = await ann.project('Sub', { parent_id: project_id });
  const [added, removed, replaced] = [randomUUID(), randomUUID(), randomUUID()];
  await bind(ann, project_id, removed, { name: 'removed' });
  await bind(ann, project_id, replaced, { name: 'replaced' });
  const suspect = await ann.withNewToken({ role: 'owner' });
  await bind(suspect, project_id, added, { name: 'added' });
  for (const channel_id of [removed, replaced])
    await suspect.call('unbind_channel', { project_id, channel_id });
  await bind(ann, project_id, replaced, { name: 'anew' });
  await suspect.call('inherit_channels', { project_id: sub, inherit: true });
  const create = (name) => suspect.call('create_intent', { kind: 'create_channel', relay, name, project_id });
  const [pending, signed] = [await create('pending'), await create('signed')];
  await ingest(ann.sign(signed.event.kind, signed.event.tags));
  await ingest(...[added, replaced, signed.channel_id].map((channel) => roster(channel, [ann])));
  const names = async (id) => (await channelsOf(ann, id)).map(({ name }) => name).sort();
  const all = ['added', 'anew', 'signed'];
  expect([await names(project_id), await names(sub)]).toEqual([all, all]);

  const { quarantine_id, kept } = await ann.call('quarantine_token', { token_id: suspect.tokenId });
  expect(new Set(kept.events.map(({ reason }) => reason))).toEqual(new Set(['would_widen', 'intent_closed']));
  await ingest(ann.sign(pending.event.kind, pending.event.tags));
  expect([await names(project_id), await names(sub)]).toEqual([['anew'], []]);

  await ann.call('undo_quarantine', { quarantine_id });
  expect([await names(project_id), await names(sub)]).toEqual([all, all]);
  expect(await ann.call('get_intent', { intent_id: pending.intent_id })).toMatchObject({
    status: 'cancelled',
  });
});

it('binds, inherits, lists, enrols and unbinds from the command line', async () => {
  const [project, channel_id] = [await ann.project(), randomUUID()];
  const sub = await ann.project('Sub', { parent_id: project });
  const env = { ENGRAM_URL: shared.server.url, ENGRAM_TOKEN: ann.token };
  const channel = (...args) => box.json(['channel', ...args], { env });
  const { stdout } = await box.run(
    ['channel', 'bind', project, channel_id, '--relay', relay, '--name', 'work'],
    { env },
  );
  expect(stdout).toMatch(/is pending.*has not shown/);
  expect((await box.run(['channel', 'list', project], { env })).stdout).toContain('pending');
  await ingest(roster(channel_id, [ann]));
  await channel('inherit', sub, 'on');
  expect((await channel('list', sub)).channels).toMatchObject([{ name: 'work', inherited_from: project }]);
  expect(await channel('inherit', sub, 'off')).toMatchObject({ inherits: false });
  const { event } = await channel('enrol', channel_id, ann.id, '--relay', relay, '--role', 'bot');
  expect(Object.fromEntries(event.tags)).toEqual({ h: channel_id, p: ann.key, role: 'bot' });
  await channel('unbind', project, channel_id);
  expect(await channelsOf(ann, project)).toEqual([]);
});

it('rebuilds the same tables from the log', async () => {
  expect(await admin.call('rebuild', { compare: true })).toMatchObject({ state: 'done', differences: [] });
});
