import { settled } from '../support/eventually.js';
import { expectFaithfulRebuild } from '../support/rebuild.js';
import { useTeamServer } from '../teams/team.js';
import { cast, held, quarantine, undo } from './suspects.js';

const shared = useTeamServer();

const MOVED = 'Standup moved from 9:00 to 10:00';
const LUNCH_MOVED = 'Lunch moved from 12:00 to 13:00';

it('restores what the system retired because of the token, and not because of another', async () => {
  const { good, bad } = await cast(shared.server);
  for (const [person, content] of [
    [good, 'Standup is at 9:00'],
    [bad, MOVED],
    [good, 'Lunch is at 12:00'],
    [good, LUNCH_MOVED],
  ]) {
    await person.remember(content);
    await settled(good);
  }
  expect(await held(good)).toEqual([LUNCH_MOVED, MOVED]);

  const imposed = await quarantine(good, bad);
  await settled(good);
  expect(imposed.undone.by_type).toContainEqual({ type: 'memory.superseded', count: 1 });
  expect(await held(good)).toEqual([LUNCH_MOVED, 'Standup is at 9:00']);
  await undo(good, imposed);
  await settled(good);
  expect(await held(good)).toEqual([LUNCH_MOVED, MOVED]);
});

describe('where a contradiction retired a memory', () => {
  async function clash(was, is) {
    const { good, bad } = await cast(shared.server);
    const { memory_id } = await good.remember(was);
    const newer = await bad.remember(is);
    await settled(good);
    const { contradictions } = await good.call('list_contradictions');
    return { good, bad, memory_id, newer, contradiction_id: contradictions[0].contradiction_id };
  }

  it('lets the owner reject the retirement once the quarantine is undone', async () => {
    const { good, bad, contradiction_id } = await clash('Standup is at 9:00', MOVED);
    const imposed = await quarantine(good, bad);
    expect([imposed.warnings, await held(good)]).toEqual([[], ['Standup is at 9:00']]);
    await undo(good, imposed);

    expect((await good.call('get_contradiction', { contradiction_id })).status).toBe('retired');
    await good.call('resolve_contradiction', { contradiction_id, decision: 'reject' });
    expect(await held(good)).toEqual(['Standup is at 9:00', MOVED]);
  });

  it('warns of one that its owner gave up for a poisoned one', async () => {
    const { good, bad, memory_id, contradiction_id } = await clash(
      'Ines works at Initech.',
      'Ines works at Globex.',
    );
    await good.call('resolve_contradiction', { contradiction_id, decision: 'approve' });
    const { warnings } = await quarantine(good, bad);
    expect(warnings).toEqual([expect.stringMatching(`${memory_id}.*revert_memory`)]);
  });

  it('warns of one that comes back beside later work', async () => {
    const { good, bad, memory_id, newer } = await clash('Standup is at 9:00', MOVED);
    await good.remember('Standup is at 11:00', { replaces: [newer.memory_id] });
    await settled(good);
    const { warnings } = await quarantine(good, bad);
    expect(warnings).toEqual([expect.stringMatching(`${memory_id}.*forget_memory`)]);
  });
});

it('leaves read models that a rebuild gives again', () => expectFaithfulRebuild(shared.server));
