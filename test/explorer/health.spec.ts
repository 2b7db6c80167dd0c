import { AT_ONCE, approve, fixes, found, oneOfEach, tell } from '../upkeep/clinic.js';
import { share } from '../teams/team.js';
import { inspect, MARKUP, useExplorer } from './explorer.js';
import { button } from './pressing.js';

const explorer = useExplorer();

const row = (page, list, hasText) =>
  page.getByRole('list', { name: list }).getByRole('listitem').filter({ hasText });

it('counts by kind, approves by keyboard, dismisses, and undoes', async () => {
  const ann = await explorer.server.user();
  const { duplicate_memories } = await oneOfEach(ann);
  await ann.recall(MARKUP);
  const { memory_id } = duplicate_memories.memories[0];
  const status = async () => (await ann.call('get_memory', { memory_id })).status;
  const page = await explorer.open(ann, '/health');
  await row(page, 'Findings', 'Dutch').getByText('Retire the older, A, and keep B.').waitFor();
  await button(page, '2 Unanswered').waitFor();
  await inspect(page, 'health-report');

  await button(page, '1 Duplicate memories').press('Enter');
  await row(page, 'Findings', 'Dutch').waitFor({ state: 'hidden' });
  await button(row(page, 'Findings', 'kiln'), 'Approve').press('Enter');
  await page.getByText('Nothing of this kind').waitFor();
  expect(await status()).toBe('forgotten');

  await button(page, '2 Unanswered').click();
  const unanswered = row(page, 'Findings', MARKUP);
  await unanswered.waitFor();
  expect(await unanswered.getByRole('button').allInnerTexts()).toEqual(['Dismiss']);
  await button(unanswered, 'Dismiss').click();
  await button(page, '1 Unanswered').waitFor();

  await page.getByRole('tab', { name: 'Decided' }).click();
  await row(page, 'Decided', MARKUP).getByText('Dismissed').waitFor();
  await button(row(page, 'Decided', 'kiln'), 'Undo').click();
  await row(page, 'Decided', 'kiln').getByText('undone').waitFor();
  expect(await status()).toBe('current');
  await inspect(page, 'health-decided');
});

it('names who would see a memory before it moves it', async () => {
  const [ann, bob] = [await explorer.server.user(), await explorer.server.user('Bob')];
  const project_id = await ann.project('Pottery');
  await share(ann, bob, { project_id });
  const placement = { owner_scope: 'task', task_id: 'glazing', active_project_id: project_id };
  await tell(ann, [`Glaze needs sieving. ${MARKUP}`], placement);
  const seenByBob = () => bob.recall('glaze', { active_project_id: project_id });
  const page = await explorer.open(ann, '/health');
  await page.getByText('Nothing to mend').waitFor();
  await page.getByLabel('Unreachable after days idle').fill('0');
  await button(page, 'Approve').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByText('the ring of Pottery. Through your grants, Bob would see it.').waitFor();
  await inspect(page, 'health-move');
  expect(await seenByBob()).toEqual([]);
  await button(dialog, 'Move').click();
  await page.getByText('Nothing to mend').waitFor();
  expect(await seenByBob()).toHaveLength(1);
});

it('shows why an undo is refused', async () => {
  const ann = await explorer.server.user();
  const [memory_id] = await tell(ann, ['Wax the base.'], { owner_scope: 'task', task_id: 'glazing' });
  await approve(ann, (await found(ann, 'unreachable', AT_ONCE))[0]);
  await ann.call('forget_memory', { memory_id });
  const page = await explorer.open(ann, '/health/decided');
  await button(page, 'Undo').click();
  await page
    .getByRole('alert')
    .getByText(/changed/)
    .waitFor();
  expect(await fixes(ann)).toMatchObject([{ undone: false }]);
});

it('does not check everything again for what others do', async () => {
  const [ann, bob] = [await explorer.server.user(), await explorer.server.user()];
  const page = await explorer.open(ann, '/health');
  await page.getByText('Nothing to mend').waitFor();
  await button(page, '0 Stale').waitFor();
  const asked = [];
  page.on('request', (request) => asked.push(new URL(request.url()).pathname));
  await bob.call('suggest_memories', { hand_off_to: ann.id, items: ['Oil the hinges.'] });
  await page.getByRole('link', { name: 'Inbox 1' }).waitFor();
  expect(asked).toContain('/v1/inbox');
  expect(asked).not.toContain('/v1/knowledge-health');
});
