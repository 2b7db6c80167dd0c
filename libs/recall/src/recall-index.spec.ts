import {
  analyze,
  ELSEWHERE,
  entitiesOf,
  HIDDEN,
  RecallIndex,
  VISIBLE,
  type IndexedMemory,
  type RecallQuery,
} from './index.js';

type Note = string | ({ content: string; mark?: number } & Partial<IndexedMemory>);

function storeOf(notes: Note[]) {
  const index = new RecallIndex();
  const sight = { marks: new Uint8Array(notes.length), visibleCount: 0, elsewhereCount: 0, visibleLength: 0 };
  notes.forEach((note, order) => {
    const { content, mark = VISIBLE, ...rest } = typeof note === 'string' ? { content: note } : note;
    const slot = index.add({
      features: analyze({ content }),
      order,
      validFromMs: 0,
      importance: 0.5,
      ...rest,
    });
    sight.marks[slot] = mark;
    if (mark === ELSEWHERE) sight.elsewhereCount++;
    if (mark !== VISIBLE) return;
    sight.visibleCount++;
    sight.visibleLength += index.lengthOf(slot);
  });
  const search = (query: Partial<RecallQuery>) => index.search({ limit: 10, ...query }, sight);
  return { index, search, slots: (text: string) => search({ text }).hits.map((hit) => hit.slot) };
}

const idOf = (name: string): string => entitiesOf(analyze({ content: '', entities: [name] }))[0].id;

describe('words', () => {
  const OTHERS = ['Lunch comes at noon', '会议改到下午', 'The printer needs paper'];

  it.each([
    ['Invoices are archived monthly', 'archiving'],
    ['We chose PostgreSQL as our database', 'what database do we use?'],
    ['We use PostgreSQL', 'what database do we use?'],
    ['We chose PostgreSQL', 'why postgres?'],
    ['REFRESH_TOKEN_TTL is 30 days', 'refresh token ttl'],
    ['the refresh token ttl is 30 days', 'REFRESH_TOKEN_TTL'],
    ['raise maxRetryCount to 5', 'retry count'],
    ['see src/auth/session.ts', 'session.ts'],
    ['周五发布支付服务', '支付'],
    ['周五发布支付服务', '我们什么时候发布支付服务？'],
    ['金曜日にKubernetesを更新する', 'k8s'],
    ['결제 서비스를 배포했다', '서비스'],
    ['วันศุกร์จะเปิดบริการชำระเงิน', 'บริการ'],
    ['Релиз в пятницу', 'РЕЛИЗ'],
    ['Nguyễn owns billing', 'Nguyễn'.normalize('NFD')],
    ['Nguyễn owns billing', 'nguyen'],
    ["O'Neil writes C++", `O'Neil's "C++ AND (`],
  ])('"%s" is found by "%s", and nothing else is', (content, query) => {
    expect(storeOf([content]).slots(query)).toEqual([0]);
    expect(storeOf([content, ...OTHERS]).slots(query)).toEqual([0]);
    expect(storeOf(OTHERS).slots(query)).toEqual([]);
  });

  it('tells similar names apart', () => {
    const { slots } = storeOf([
      'written in C',
      'written in C++',
      'written in C#',
      'db-01 is full',
      'db-02 is full',
    ]);
    expect(['C', 'c++', 'C#'].map(slots)).toEqual([[0], [1], [2]]);
    expect(['db-01', 'db-02'].map((query) => slots(query)[0])).toEqual([3, 4]);
  });

  it('finds nothing by function words, or by one stray word of a long question', () => {
    const { slots } = storeOf(['This is the time of the release', ...OTHERS]);
    expect(
      ['', 'what is the', '(*', 'best oven time and temperature for baking sourdough bread'].map(slots),
    ).toEqual([[], [], [], []]);
    expect(slots('release time')).toEqual([0]);
  });

  it('finds a name in a query of any length', () => {
    const filler = Array.from({ length: 900 }, (_, at) => `word${at}`).join(' ');
    expect(storeOf(['Paylark settles daily', ...OTHERS]).slots(`${filler} and Paylark`)).toEqual([0]);
  });
});

describe('the walk', () => {
  it.each(['Postwren', 'postwren'])('reaches a memory that shares only %s with the match', (name) => {
    const { slots } = storeOf([
      'our receipts go out through Postwren',
      `we cap ${name} at 50,000 a day`,
      'we cap Corvane too',
    ]);
    expect(slots('receipts')).toEqual([0, 1]);
  });

  it('follows a rare entity further than a common one', () => {
    const crowd = Array.from({ length: 6 }, (_, at) => `Acme ordered ${at} chairs`);
    const { slots } = storeOf(['the outage hit Acme and Zorblat', 'Zorblat ordered 9 chairs', ...crowd]);
    expect(slots('outage').slice(0, 2)).toEqual([0, 1]);
  });

  it('leaves a hub only for the memory that is about it', () => {
    const crowd = Array.from({ length: 200 }, (_, at) => `Tomas sold ${at} chairs to Acme`);
    expect(storeOf(['the outage hit Acme', 'Acme makes anvils', ...crowd]).slots('outage')).toEqual([0, 1]);
  });

  it('starts from entity ids alone, and reports those that it resolved', () => {
    const { search } = storeOf([
      'Mira uses Rust',
      'Tomas uses Figma',
      { content: 'Zorblat is secret', mark: HIDDEN },
    ]);
    expect(search({ entityIds: [idOf('Rust'), idOf('Zorblat'), 'ent_unknown'] })).toMatchObject({
      hits: [{ slot: 0, score: 1 }],
      entityIds: [idOf('Rust')],
    });
    expect(search({ text: 'what does mira like?' }).entityIds).toEqual([idOf('Mira')]);
    expect(search({ entityIds: [idOf('Zorblat')] }).hits).toEqual([]);
  });
});

describe('ranking', () => {
  it('counts importance and not age', () => {
    const content = 'backups run nightly';
    const { search } = storeOf([
      { content, importance: 0.9 },
      content,
      { content, validFromMs: 1e12 },
      { content, importance: 0.3 },
    ]);
    const { hits } = search({ text: 'backups' });
    expect(hits.map((hit) => hit.slot)).toEqual([0, 2, 1, 3]);
    expect(hits[1].score).toBe(hits[2].score);
  });

  it('favours the memory that is about the name asked for', () => {
    expect(storeOf(['Mira thanked Tomas', 'Tomas thanked Mira']).slots('Mira')).toEqual([0, 1]);
  });

  it.each(['in May 2024', 'on 3 May', 'on May 3rd, 2024', 'on 2024-05-03', 'in 2024'])(
    'favours what happened %s',
    (when) => {
      const { slots } = storeOf(
        [Date.UTC(2024, 4, 3, 12), Date.UTC(2025, 7, 1)].map((validFromMs) => ({
          content: 'the build broke',
          validFromMs,
        })),
      );
      expect(slots(`what broke the build ${when}?`)).toEqual([0, 1]);
      expect(slots('what may break the build?')).toEqual([1, 0]);
    },
  );

  it('finds the answer to a matching question in its thread, but not a mere neighbour', () => {
    const talk = (first: string, thread: string) =>
      storeOf([
        { content: first, thread: 'a' },
        { content: 'the blue one', thread },
      ]);
    expect(talk('which logo won?', 'a').slots('logo').sort()).toEqual([0, 1]);
    expect(talk('which logo won?', 'b').slots('logo')).toEqual([0]);
    expect(talk('a logo won', 'a').slots('logo')).toEqual([0]);
  });
});

describe('a search', () => {
  it('says whether the limit cut it', () => {
    const { search } = storeOf(Array.from({ length: 300 }, (_, at) => `ticket ${at}`));
    const cuts = [0, 299, 300].map((limit) => search({ text: 'ticket', limit }));
    expect(cuts.map(({ hits, more }) => [hits.length, more])).toEqual([
      [0, true],
      [299, true],
      [300, false],
    ]);
    expect(() => search({ text: 'ticket', limit: -1 })).toThrow('whole number');
  });

  it('lists matches that are elsewhere, and never hidden ones', () => {
    const { search } = storeOf([
      { content: 'deploys are frozen', mark: ELSEWHERE },
      { content: 'deploys are frozen', mark: HIDDEN },
      { content: 'lunch is late', mark: ELSEWHERE },
    ]);
    expect(search({ text: 'deploys' })).toEqual({ hits: [], more: false, entityIds: [], elsewhere: [0] });
  });

  it('leaves the index as it was', () => {
    const { index, search } = storeOf(['Mira uses Rust', 'Rust needs cargo']);
    const snapshot = () => [index.size, index.approximateBytes, search({ text: 'Mira' })];
    const before = snapshot();
    search({ text: 'Zorblat needs cargo', entityIds: ['ent_new'] });
    expect(snapshot()).toEqual(before);
  });
});
