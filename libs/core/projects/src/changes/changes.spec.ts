import { answerChange } from './decisions.js';
import { changesAmong } from './routes.js';

const route = (id, facts = {}) => ({ id, user_id: 'bob', repository: 'a/b', own_doing: false, ...facts });
const asked = (...routes) => changesAmong(routes).map(({ id }) => id);

describe('the routes that are put to a principal', () => {
  it('has those that would take writes from where they go, and not those that could not', () => {
    expect(asked(route('team'), route('private', { own_doing: true }))).toEqual(['team']);
    expect(asked(route('own', { own_doing: true }), route('team'))).toEqual([]);
    expect(asked(route('first'), route('second'))).toEqual(['first', 'second']);
  });

  it('keeps the answered ones, and asks about the next once the first is declined', () => {
    expect(asked(route('first', { answer: 'accepted' }), route('second'))).toEqual(['first']);
    expect(asked(route('first', { answer: 'declined' }), route('second'))).toEqual(['first', 'second']);
  });

  it('ranks each repository and each principal apart', () => {
    const own = route('own', { own_doing: true });
    expect(asked(own, route('c', { repository: 'a/c' }), route('cy', { user_id: 'cy' }))).toEqual([
      'c',
      'cy',
    ]);
  });
});

describe('answering', () => {
  const actor = (id, ownerIds = []) => ({
    id,
    ownerIds,
    roles: [],
    token: { role: 'owner', canShare: true },
  });
  const [owner, agent] = [actor('ann'), actor('bot', ['ann'])];
  const declinedBy = (answered_by) => ({ id: 'c', user_id: 'bot', answer: 'declined', answered_by });

  it("lets an agent take back its own refusal, and not its owner's", () => {
    expect(answerChange(agent, declinedBy('bot'), 'accepted')).toMatchObject([
      { type: 'project.change_accepted', owner: 'bot', data: { was: 'declined' } },
    ]);
    expect(() => answerChange(agent, declinedBy('ann'), 'accepted')).toThrow('An owner above you');
  });

  it("records an owner's refusal over the agent's, and never the agent's over the owner's", () => {
    expect(answerChange(owner, declinedBy('bot'), 'declined')).toHaveLength(1);
    expect(answerChange(owner, declinedBy('ann'), 'declined')).toEqual([]);
    expect(answerChange(agent, declinedBy('ann'), 'declined')).toEqual([]);
  });
});
