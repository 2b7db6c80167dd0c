import { targetOf } from './target.js';

/** The titles of the candidates, by their tie. Each has its tie for an id. */
const target = (wish, titles) =>
  targetOf(
    wish,
    Object.entries(titles).map(([tie, title]) => ({ articleId: tie, tie, title })),
  );

const UNCLEAR = { notice: expect.stringMatching(/not clear which/) };

it('takes an id as it is given', () => {
  expect(target({ name: 'art_1' }, {})).toEqual({ articleId: 'art_1' });
});

it('takes, with no name, the attached article or else the one saved here, and never another', () => {
  expect(target({}, { saved: 'A', attached: 'B' })).toEqual({ articleId: 'attached' });
  expect(target({}, { readable: 'A', saved: 'B' })).toEqual({ articleId: 'saved' });
  expect(target({}, { readable: 'A' })).toEqual(UNCLEAR);
});

it('takes part of a title only for an article in the conversation', () => {
  expect(target({ name: 'kiln' }, { saved: 'Kiln guide' })).toEqual({ articleId: 'saved' });
  expect(target({ name: 'kiln' }, { readable: 'Kiln guide' })).toEqual(UNCLEAR);
});

it('prefers a whole title to part of one, unless the article is only public', () => {
  expect(target({ name: 'kiln' }, { saved: 'Kiln guide', readable: 'Kiln!' }).articleId).toBe('readable');
  expect(target({ name: 'kiln' }, { saved: 'Kiln guide', public: 'Kiln!' }).articleId).toBe('saved');
});

it('does not guess between two', () => {
  expect(target({ name: 'Kiln' }, { attached: 'Kiln', saved: 'Kiln' })).toEqual({
    notice: expect.stringMatching(/2 articles/),
  });
});

it('takes a vague name only for a whole title in the conversation, and otherwise says nothing', () => {
  const vague = { name: 'kiln', isVague: true };
  expect(target(vague, { attached: 'Kiln' })).toEqual({ articleId: 'attached' });
  expect(target(vague, { attached: 'Kiln guide', readable: 'Kiln' })).toEqual({});
});
