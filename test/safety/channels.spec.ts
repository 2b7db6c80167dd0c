import { randomUUID } from 'node:crypto';
import { eventually } from '../support/eventually.js';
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
  signer,
  useWorkspace,
} from '../channels/workspace.js';
import { addMember, change, handOff, inProject, outcome, switchSharing } from '../teams/team.js';

const KEYLESS = 'wss://keyless.example';
const MISLED = 'wss://misled.example';
const forger = signer(20);

const { shared, cast, speaker, ingest } = useWorkspace({ [MISLED]: forger.key });

let admin, adapter, ann, bob, eve;
beforeAll(async () => {
  ({ admin, adapter, ann, bob, eve } = cast);
  await switchSharing(shared.server, true);
});

const forward = async (to, ...events) =>
  (await adapter.call('ingest_channel_events', { relay: to, events })).results.map(({ status }) => status);
const textsOn = async (on, who, channel_id) =>
  (await who.call('list_channel_events', { relay: on, channel_id })).events.map(
    ({ content, withheld }) => content ?? `<${withheld}>`,
  );
const channelsOf = async (who, project_id) =>
  (await who.call('list_project_channels', { project_id })).channels;
const resolve = (who, channel_id) => who.call('resolve_channel', { relay, channel_id });
const NONE = { project_id: null, shared: false };
const announcedIn = async (channel) =>
  (await adapter.call('list_outbox', { relay })).announcements.filter(
    ({ channel_id }) => channel_id === channel,
  );
const forwardedOf = async (channel, args = {}) =>
  (await adapter.call('list_relay_channels', { relay, limit: 200, ...args })).channels.find(
    ({ channel_id }) => channel_id === channel,
  )?.forward;

/** The project to which a new message of the speaker's goes, as far as they can see it. */
async function attributionOf(who, channel, tags = []) {
  const message = say(who, channel, randomUUID(), tags);
  await ingest(message);
  return (await who.call('get_channel_event', { event_id: message.id })).project_id;
}

describe('a binding of a channel', () => {
  it("gives talk to the member's project, and none to a stranger who bound first", async () => {
    const [squat, project, channel] = [await eve.project(), await ann.project(), randomUUID()];
    await addMember(eve, squat, ann);
    await bind(eve, squat, channel);
    expect(await attributionOf(ann, channel)).toBeUndefined();
    await bind(ann, project, channel);
    expect(await attributionOf(ann, channel, [['project', project]])).toBeUndefined();

    await ingest(say(ann, channel, 'with the roster'), roster(channel, [ann]));
    expect((await read(ann, channel)).map(({ project_id }) => project_id)).toEqual([
      undefined,
      undefined,
      project,
    ]);
    expect(await attributionOf(ann, channel, [['project', squat]])).toBe(project);
    expect(await resolve(ann, channel)).toEqual({ project_id: project, shared: false });
    expect(await channelsOf(ann, project)).toMatchObject([
      { state: 'bound', shared: false, bound_by: ann.id },
    ]);
  });

  it('tells a stranger the same, whatever the channel turns out to be', async () => {
    const [squat, project] = [await eve.project(), await ann.project()];
    const [taken, direct, missing] = [randomUUID(), randomUUID(), randomUUID()];
    const seen = async () => {
      const answers = [];
      for (const channel of [taken, direct, missing])
        answers.push(await bind(eve, squat, channel), await resolve(eve, channel));
      return [answers, await channelsOf(eve, squat)];
    };
    const before = await seen();
    await ingest(roster(taken, [ann]), metadata(relayKey, direct, 'dm'), roster(direct, [ann, bob]));
    await bind(ann, project, taken);
    expect(await seen()).toEqual(before);
    expect(before[0].slice(0, 2)).toMatchObject([
      { state: 'pending', missing: 'membership', shared: false },
      NONE,
    ]);

    const enrol = (who) =>
      who.call('create_intent', { kind: 'add_member', relay, channel_id: direct, user_id: who.id });
    expect([await outcome(enrol(eve)), await outcome(enrol(ann))]).toEqual(['ok', 'conflict']);
    expect(await outcome(bind(eve, await eve.project(), direct))).toBe('forbidden');
    expect(await outcome(bind(ann, project, direct))).toBe('conflict');
  });

  it('is not announced in, inherited or followed while it is pending', async () => {
    const [project, channel] = [await eve.project(), randomUUID()];
    const sub = await eve.project('Sub', { parent_id: project });
    await addMember(eve, project, bob);
    await eve.call('inherit_channels', { project_id: sub, inherit: true });
    await bind(eve, project, channel);
    await handOff(eve, bob, ['A finding.'], inProject(project));
    const effects = async () => [
      (await announcedIn(channel)).length,
      (await channelsOf(eve, sub)).length,
      await forwardedOf(channel),
    ];
    expect(await effects()).toEqual([0, 0, 'state']);
    await ingest(roster(channel, [bob]), list(forger, 39002, channel, [bob, eve]), metadata(forger, channel));
    expect(await effects()).toEqual([0, 0, 'state']);
    await ingest(roster(channel, [bob, eve]));
    expect(await effects()).toEqual([1, 1, 'state']);
    await ingest(metadata(relayKey, channel));
    expect(await effects()).toEqual([1, 1, 'talk']);

    await eve.call('unbind_channel', { project_id: project, channel_id: channel });
    expect([await forwardedOf(channel), await forwardedOf(channel, { include_unbound: true })]).toEqual([
      undefined,
      'state',
    ]);
  });

  it('gains nothing from a member whom the stranger makes a lead, and vouches for nobody', async () => {
    const [squat, channel] = [await eve.project(), randomUUID()];
    await bind(eve, squat, channel);
    await addMember(eve, squat, ann, { delegate: true });
    await addMember(eve, squat, bob);
    await ingest(roster(channel, [ann]));
    expect(await resolve(ann, channel)).toEqual(NONE);
    expect(await outcome(bind(bob, await bob.project(), channel))).toBe('forbidden');
    expect(await bind(ann, squat, channel)).toMatchObject({ state: 'bound', bound_by: ann.id });
    expect(await outcome(bind(bob, await bob.project(), channel))).toBe('forbidden');
  });

  it('lapses when its binder leaves, until a lead who is a member takes it over', async () => {
    const [project, channel] = [await ann.project(), randomUUID()];
    await addMember(ann, project, bob, { delegate: true });
    await ingest(roster(channel, [ann, bob]));
    await bind(ann, project, channel, { name: 'work' });
    expect(await attributionOf(bob, channel)).toBe(project);
    await ingest(roster(channel, [bob]));
    expect(await attributionOf(bob, channel)).toBeUndefined();
    expect(await channelsOf(bob, project)).toMatchObject([{ state: 'pending', missing: 'membership' }]);

    await bind(bob, project, channel);
    expect(await channelsOf(ann, project)).toMatchObject([
      { state: 'bound', name: 'work', bound_by: bob.id },
    ]);
    await ann.call('remove_member', { project_id: project, user_id: bob.id });
    expect(await channelsOf(ann, project)).toMatchObject([{ state: 'pending', missing: 'binder' }]);
  });

  it('names what is missing, and follows the proof, the account and the key of its binder', async () => {
    const [cy, channel] = [await speaker(21, { proven: false }), randomUUID()];
    const project = await cy.project();
    await addMember(cy, project, bob);
    const missing = async () => (await channelsOf(bob, project)).map((each) => each.missing ?? each.state);
    await bind(cy, project, channel);
    expect(await bind(cy, project, channel, { relay: KEYLESS })).toMatchObject({
      notice: expect.stringContaining('ENGRAM_RELAY_KEYS'),
    });
    await ingest(roster(channel, [cy]));
    expect(await missing()).toEqual(['proven_key', 'relay_key']);
    await prove(cy, cy.binding_id, cy);
    expect(await missing()).toEqual(['bound', 'relay_key']);
    await change(admin, cy, { disabled: true });
    expect(await missing()).toEqual(['binder', 'relay_key']);
    await change(admin, cy, { disabled: false });
    await cy.call('retire_binding', { binding_id: cy.binding_id });
    expect(await missing()).toEqual(['proven_key', 'relay_key']);
  });

  it("does not come from signing the creation of somebody else's channel", async () => {
    const [squat, channel_id] = [await eve.project(), randomUUID()];
    await ingest(metadata(relayKey, channel_id), roster(channel_id, [ann]));
    const asked = { kind: 'create_channel', relay, channel_id, name: 'mine', project_id: squat };
    const { event } = await eve.call('create_intent', asked);
    const whileWaiting = await forwardedOf(channel_id);
    await ingest(eve.sign(event.kind, event.tags));
    expect(await resolve(eve, channel_id)).toEqual(NONE);
    expect([whileWaiting, await forwardedOf(channel_id)]).toEqual(['intents', 'state']);
  });

  it('keeps its binder when an administrator undoes a quarantine', async () => {
    const [project, channel] = [await ann.project(), randomUUID()];
    const suspect = await ann.withNewToken({ role: 'owner' });
    await ingest(roster(channel, [ann]));
    await bind(suspect, project, channel);
    const { quarantine_id } = await admin.call('quarantine_token', { token_id: suspect.tokenId });
    await admin.call('undo_quarantine', { quarantine_id });
    expect(await channelsOf(ann, project)).toMatchObject([{ state: 'bound', bound_by: ann.id }]);
  });
});

describe("a channel's state", () => {
  it("hides no text and keeps none out while the relay's key is unknown", async () => {
    const channel = randomUUID();
    await forward(KEYLESS, say(ann, channel, 'before'));
    await forward(KEYLESS, metadata(forger, channel, 'dm'), list(forger, 39002, channel, [eve]));
    await forward(KEYLESS, say(ann, channel, 'after'));
    expect([await textsOn(KEYLESS, ann, channel), await textsOn(KEYLESS, eve, channel)]).toEqual([
      ['before', 'after'],
      [],
    ]);
    expect(await outcome(bind(ann, await ann.project(), channel, { relay: KEYLESS }))).toBe('ok');
    const listed = await adapter.call('list_relay_channels', { relay: KEYLESS });
    expect(listed.relay_key).toBeUndefined();
    expect(listed.channels).toContainEqual({ channel_id: channel, forward: 'state' });
  });

  it("is judged anew once the server has the relay's key", async () => {
    const [direct, moderated, smeared] = [randomUUID(), randomUUID(), randomUUID()];
    const [secret, rude] = [say(ann, direct, 'between us'), say(ann, moderated, 'rude')];
    const about = (who, kind, channel, { id }, text?) =>
      who.sign(
        kind,
        [
          ['h', channel],
          ['e', id],
        ],
        text,
      );
    await forward(KEYLESS, secret, metadata(relayKey, direct, 'dm'));
    await forward(KEYLESS, rude, about(bob, 9005, moderated, rude), list(relayKey, 39001, moderated, [bob]));
    await forward(KEYLESS, say(ann, moderated, 'kind'), metadata(forger, moderated, 'dm'));
    const project = await ann.project();
    await bind(ann, project, moderated, { relay: KEYLESS });
    await forward(KEYLESS, roster(moderated, [ann]));

    const keptOut = ['edited', 'deleted', 'erased'].map((text) => say(ann, smeared, text));
    const edit = about(ann, 40003, smeared, keptOut[0], 'restored');
    await forward(
      MISLED,
      metadata(forger, smeared, 'dm'),
      ...keptOut,
      edit,
      about(ann, 5, smeared, keptOut[1]),
    );
    await ann.call('erase_channel_event', { event_id: keptOut[2].id });
    expect(await forward(MISLED, keptOut[0])).toEqual(['duplicate']);

    const keys = [relay, KEYLESS, MISLED].map((each) => `${each}=${relayKey.key}`);
    await shared.server.restart({ ENGRAM_RELAY_KEYS: keys.join() });
    await eventually(async () => {
      const { events } = await admin.call('read_log', { stream: 'channels', subject: secret.id });
      expect(events.map(({ type }) => type)).toContain('text.erased');
    });
    expect(await textsOn(KEYLESS, ann, direct)).toEqual(['<direct>']);
    expect(await textsOn(KEYLESS, ann, moderated)).toEqual(['<deleted>', 'kind']);
    expect(await channelsOf(ann, project)).toMatchObject([{ state: 'bound' }]);

    expect(await forward(KEYLESS, secret)).toEqual(['duplicate']);
    await forward(MISLED, metadata(relayKey, smeared), edit);
    await forward(MISLED, ...keptOut);
    expect(await textsOn(MISLED, ann, smeared)).toEqual(['restored', '<deleted>', '<erased>']);
    expect(await forward(MISLED, ...keptOut)).toEqual(['duplicate', 'duplicate', 'duplicate']);
  });
});

it('rebuilds the same tables from the log', async () => {
  expect(await admin.call('rebuild', { compare: true })).toMatchObject({ state: 'done', differences: [] });
});
