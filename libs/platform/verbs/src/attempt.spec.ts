import { ReadAttempt } from './attempt.js';

const sceneAt = (revision, roles = []) => ({ revision, actor: { id: 'user_a', roles } });

async function attemptEndingAt(later, accessHolds) {
  const attempt = new ReadAttempt(async () => later, { from: async () => async () => accessHolds });
  await attempt.begin(sceneAt(1, ['auditor']));
  return attempt;
}

it.each([
  ['nothing was written', sceneAt(1, ['auditor']), false, false],
  ["others' writes left the caller's access alone", sceneAt(9, ['auditor']), true, false],
  ['the caller lost some access', sceneAt(2, ['auditor']), false, true],
  ['the caller lost a role', sceneAt(2), true, true],
])('says whether a read is overtaken when %s', async (_, later, accessHolds, isOvertaken) => {
  const attempt = await attemptEndingAt(later, accessHolds);
  expect(await attempt.overtakenBy()).toBe(isOvertaken ? later : undefined);
});

it("holds back a read's effects until its answer is accepted, and not those of a stream after that", async () => {
  const attempt = await attemptEndingAt(sceneAt(1), true);
  const done = [];
  attempt.onceAnswered(() => done.push('during'));
  expect(done).toEqual([]);
  attempt.accept();
  attempt.onceAnswered(() => done.push('after'));
  expect(done).toEqual(['during', 'after']);
});
