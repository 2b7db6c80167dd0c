import { settled } from '../support/eventually.js';

/** Makes everything old enough to be stale or unreachable. */
export const AT_ONCE = { stale_days: 0, idle_days: 0 };
export const EXPIRED = { valid_from: '2020-01-01', valid_to: '2021-01-01' };
export const CLASHING = ['The manual is translated into Dutch.', 'The manual is translated into Polish.'];
export const MISSPELT = [
  'Ask Katherine for the keys.',
  'Lunch is with Katherine.',
  'We owe Kathrine a cake.',
];
export const REPEATED = ['The kiln is fired on Mondays.', 'the kiln is fired on  mondays'];

/** Remembers in order, waits for the contradiction checks, and gives the ids. */
export async function tell(person, contents, args = {}) {
  const ids = [];
  for (const content of contents) ids.push((await person.remember(content, args)).memory_id);
  await settled(person);
  return ids;
}

export const report = (person, args = {}) => person.call('check_knowledge', args);
export const found = async (person, kind, args = {}) => (await report(person, { kind, ...args })).findings;
export const idsIn = (findings) => findings.map(({ memories }) => memories.map(({ memory_id }) => memory_id));

const decide =
  (decision) =>
  (person, { finding_id }) =>
    person.call('fix_knowledge', { finding_id, decision });
export const approve = decide('approve');
export const dismiss = decide('dismiss');
export const undo = (person, { fix_id }) => person.call('undo_fix', { fix_id });
export const fixes = async (person) => (await person.call('list_fixes')).fixes;

/** Gives the person a finding of each kind, by kind. */
export async function oneOfEach(person, placement = {}) {
  await tell(person, [...CLASHING, ...MISSPELT, ...REPEATED], placement);
  await tell(person, ['Parking costs nothing.'], { ...placement, ...EXPIRED });
  await tell(person, ['Glaze needs sieving.'], { ...placement, owner_scope: 'task', task_id: 'glazing' });
  await person.recall('zeppelin timetable');
  const { findings } = await report(person, { idle_days: 0 });
  return Object.fromEntries(findings.map((finding) => [finding.kind, finding]));
}
