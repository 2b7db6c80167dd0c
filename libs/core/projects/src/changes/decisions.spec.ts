import { anActor, anAgent, refused } from '../../../../../test/support/facts.js';
import { answerChange } from './decisions.js';

const [owner, agent] = [anActor(), anAgent()];
const aChange = (facts = {}) => ({ id: 'c', user_id: 'atlas', ...facts });
const declinedBy = (answered_by) => aChange({ answer: 'declined', answered_by });

it("lets an agent take back its own refusal, and not its owner's", () => {
  expect(answerChange(agent, declinedBy('atlas'), 'accepted')).toMatchObject([
    { type: 'project.change_accepted', owner: 'atlas', data: { was: 'declined' } },
  ]);
  expect(() => answerChange(agent, declinedBy('ann'), 'accepted')).toThrow(
    refused('forbidden', 'An owner above you'),
  );
});

it("records an owner's refusal over the agent's, and never the agent's over the owner's", () => {
  expect(answerChange(owner, declinedBy('atlas'), 'declined')).toHaveLength(1);
  expect(answerChange(owner, declinedBy('ann'), 'declined')).toEqual([]);
  expect(answerChange(agent, declinedBy('ann'), 'declined')).toEqual([]);
});

it('lets a token that cannot share decline, and not accept', () => {
  const quiet = anAgent({ token: { canShare: false } });
  expect(answerChange(quiet, aChange(), 'declined')).toHaveLength(1);
  expect(() => answerChange(quiet, aChange(), 'accepted')).toThrow(refused('forbidden', 'can_share'));
});

it('records a second acceptance only if the first was implied by a write', () => {
  expect(answerChange(agent, aChange({ answer: 'accepted', by_write: true }), 'accepted')).toHaveLength(1);
  expect(answerChange(agent, aChange({ answer: 'accepted' }), 'accepted')).toEqual([]);
});
