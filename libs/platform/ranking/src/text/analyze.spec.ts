import fc from 'fast-check';
import { analyze, entitiesOf } from '../index.js';

const namesIn = (content: string): string[] => entitiesOf(analyze({ content })).map((entity) => entity.name);
const idOf = (name: string): string => entitiesOf(analyze({ content: '', entities: [name] }))[0].id;

describe('entities', () => {
  it.each([
    ['We chose PostgreSQL over MySQL on Monday.', ['PostgreSQL', 'MySQL']],
    ["Ask Mira Chen about Acme's invoice", ['Mira Chen', 'Acme']],
    ['Deployed Backroom yesterday', ['Backroom']],
    ['she left the Bank of England', ['Bank of England', 'Bank', 'England']],
    [
      'set REFRESH_TOKEN_TTL and retryCount in src/auth/config.ts',
      ['REFRESH_TOKEN_TTL', 'retryCount', 'src/auth/config.ts'],
    ],
    ['moved db-01 to api.example.com with v2.4.1', ['db-01', 'api.example.com', 'v2.4.1']],
    ['we write C++, C# and C', ['C++', 'C#', 'C']],
    ['run `lint` with --force, then tell #payments', ['lint', '--force', '#payments']],
    ['we cache in redis behind billing-api', ['redis', 'billing-api']],
    ['Will owns billing', ['Will']],
    ['Will we ship it?', []],
    ['standup is at 9:00', ['standup']],
    ['it is a well-known and/or old problem, e.g. 3.5 times', []],
  ])('in "%s"', (content, names) => {
    expect(namesIn(content)).toEqual(names);
  });

  it.each([
    ['Postgres', 'PostgreSQL'],
    ['k8s', 'Kubernetes'],
    ['Node.js', 'NodeJS'],
    ['REFRESH_TOKEN_TTL', 'refreshTokenTtl'],
    ['Nguyễn', 'nguyen'],
    ['v1.2.3', '1.2.3'],
    ['The Beatles', 'Beatles'],
  ])('%s and %s are one', (first, second) => {
    expect(idOf(first)).toBe(idOf(second));
  });

  it('keeps different things apart', () => {
    const names = [
      'C',
      'C++',
      'C#',
      'db-01',
      'db-02',
      '1.2.3',
      '12.3',
      'a/bc',
      'ab/c',
      'r-1-12',
      'r-11-2',
      'Julie',
      'Julia',
    ];
    expect(new Set(names.map(idOf)).size).toBe(names.length);
  });

  it('takes the title and declared names too, each once', () => {
    const features = analyze({
      title: 'Backroom',
      content: 'runs on Postgres',
      entities: ['postgresql', 'gift cards', '!'],
    });
    expect(entitiesOf(features).map((entity) => entity.name)).toEqual([
      'Backroom',
      'postgresql',
      'gift cards',
    ]);
  });

  it('refuses features that it did not make', () => {
    expect(() => entitiesOf('plain text')).toThrow('Analyze the memory again');
  });
});

describe('features', () => {
  it('fit a text column and decode, whatever the text', () => {
    const awkward = fc.constantFrom(
      '\0',
      '\t',
      '\n',
      '\ud800',
      '\udc00',
      '\u0301',
      ' ',
      'A',
      'b',
      '1',
      '.',
      "'",
      '_',
      '𠀀',
      'ก',
    );
    const text = fc.string({
      unit: fc.oneof(awkward, awkward, fc.string({ unit: 'binary', maxLength: 1 })),
      maxLength: 30,
    });
    fc.assert(
      fc.property(text, text, text, (content, title, name) => {
        const features = analyze({ content, title, entities: [name] });
        expect(features.isWellFormed() && !features.includes('\0')).toBe(true);
        for (const entity of entitiesOf(features)) {
          expect(entity).toEqual({
            id: expect.stringMatching(/^ent_[0-9a-f]{14}$/),
            name: expect.stringMatching(/\S/),
          });
        }
      }),
      { seed: 4, numRuns: 1000 },
    );
  });

  it.each(['a', 'aB', 'Aa of ', 'a.b/', '支付', 'กา', 'e\u0301\u0316'])(
    'stay in proportion to 16 KiB of "%s"',
    (unit) => {
      const content = unit.repeat(16_384 / Buffer.byteLength(unit));
      expect(analyze({ content }).length).toBeLessThan(6 * content.length);
    },
  );
});
