import { bm25 } from '../../bench/quality/bm25.js';
import { idTranslator, recallAtTop, score } from '../../bench/quality/metric.js';

describe('Recall@5', () => {
  it('counts the fifth result and not the sixth', () => {
    const ranked = ['a', 'b', 'c', 'd', 'e', 'f'];
    expect(recallAtTop(ranked, ['e'])).toBe(1);
    expect(recallAtTop(ranked, ['f'])).toBe(0);
    expect(recallAtTop(ranked, ['a', 'f'])).toBe(0.5);
  });

  it('counts a result that comes twice once', () => {
    expect(recallAtTop(['a', 'a'], ['a', 'b'])).toBe(0.5);
  });

  it('gives each of the rows that were merged into one memory a place of its own', () => {
    const rows = ['a', 'twin', 'b', 'c', 'd', 'e'].map((id) => ({ id }));
    const translate = idTranslator(rows, ['m1', 'm1', 'm2', 'm3', 'm4', 'm5']);
    const ranked = translate(['m1', 'm2', 'm3', 'm4', 'm5']);
    expect(recallAtTop(ranked, ['twin'])).toBe(1);
    expect(recallAtTop(ranked, ['e'])).toBe(0);
    expect(() => translate(['m9'])).toThrow('not in the space');
  });

  it('averages over questions, and counts the unanswerable prompts that get nothing', async () => {
    const questions = [
      { answer: ['a'], gold: ['a'], category: 'one' },
      { answer: ['x'], gold: ['a'], category: 'one' },
      { answer: ['a'], gold: ['a', 'b', 'c', 'd'], category: 'many' },
      { answer: ['a', 'b', 'c'], gold: ['a', 'b', 'c', 'd'], category: 'many' },
      { answer: [], gold: ['a'], category: 'one' },
      { answer: [], gold: ['a'], category: 'one' },
      { answer: ['a', 'b'], gold: ['a', 'b'], category: 'many' },
      { answer: [], gold: ['a', 'b'], category: 'many' },
    ];
    const unanswerable = [{ answer: [] }, { answer: ['a'] }, { answer: [] }];
    expect(await score({ questions, unanswerable }, ({ answer }) => answer)).toEqual({
      recall_at_5: 37.5,
      questions: 8,
      categories: { one: 25, many: 50 },
      unanswerable: { asked: 3, silent: 2 },
    });
  });
});

describe('the BM25 baseline', () => {
  const search = bm25([
    { id: 'long', content: 'The cache is flushed nightly by cron' },
    { id: 'short', content: 'Cache keys' },
    { id: 'rare', content: 'Deploys need approval' },
  ]);
  const ids = (query: string) => search(query).map(({ id }) => id);

  it('gives the textbook score', () => {
    // One holder among three documents, of average length: the score is the term's rarity, ln(1 + 2.5 / 1.5).
    expect(search('approval')).toEqual([{ id: 'rare', score: expect.closeTo(Math.log(8 / 3), 10) }]);
  });

  it('ranks rare terms above common ones, and short documents above long ones', () => {
    expect(ids('cache approval')).toEqual(['rare', 'short', 'long']);
  });

  it('matches stems, but neither stop words nor absent words', () => {
    expect(ids('Flushing?')).toEqual(['long']);
    expect(ids('is the oven on')).toEqual([]);
  });
});
