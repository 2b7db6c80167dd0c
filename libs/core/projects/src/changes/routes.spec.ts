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
