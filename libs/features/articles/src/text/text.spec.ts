import fc from 'fast-check';
import { imprintsOf } from './imprints.js';
import { passagesOf } from './passages.js';

const PIECES = [
  '# Heading\n',
  'Title\n===\n',
  '\n',
  '\r\n',
  '\r',
  '- item\n',
  '```\n',
  '> ',
  '---\n',
  '[a]: b\n',
];
const MARKDOWN = fc
  .array(
    fc.constantFrom(...PIECES, 'A sentence. '.repeat(40), '😀'.repeat(700), '窑很热。'.repeat(90), 'x'),
    { maxLength: 30 },
  )
  .map((pieces) => pieces.join(''));

const squeezed = (text) => text.replace(/\s/g, '');

it('cuts any text into bounded passages of whole characters that lose nothing', () => {
  fc.assert(
    fc.property(MARKDOWN, (content) => {
      const passages = passagesOf({ title: 'T', content }).map((passage) => passage.content);
      expect(squeezed(passages.join(''))).toBe(squeezed(content));
      expect(passages.filter((each) => each.length > 1200 || !each.isWellFormed())).toEqual([]);
      expect(
        imprintsOf({ title: 'T', content }).filter(
          (each) => each.content.length > 281 || !each.content.isWellFormed(),
        ),
      ).toEqual([]);
    }),
    { seed: 1, numRuns: 200 },
  );
});

it('names a passage for its heading, and takes no comment in code for one', () => {
  const content = `Setup\n=====\n\n\`\`\`sh\n# install\n${'make\n'.repeat(50)}\`\`\`\n\n## Use\n\nRun it.`;
  expect(passagesOf({ title: 'Guide', content }).map(({ title }) => title)).toEqual([
    'Guide > Setup',
    'Guide > Use',
  ]);
});

it('imprints no blank paragraph, and no half of a character', () => {
  const content = `# Spacer\n\n\u00a0\n\n# Wide\n\n\u00a0\n\na${' '.repeat(1118)}😀 b`;
  expect(imprintsOf({ title: 'T', content })).toEqual([{ title: 'T > Wide', content: 'a 😀 b' }]);
});

it('imprints the opening of each section, whatever the line endings and front matter', () => {
  const content =
    '---\ntags: kiln\n---\n# Guide\n\nFire slowly.\nNever rush.\n\n## Clay\n\n- Stoneware\n- Porcelain\n\n## Empty\n';
  const expected = [
    { title: 'Guide', content: 'Fire slowly. Never rush.' },
    { title: 'Guide > Clay', content: 'Stoneware; Porcelain' },
  ];
  for (const saved of [content, `\uFEFF${content.replaceAll('\n', '\r\n')}`])
    expect(imprintsOf({ title: 'Guide', content: saved })).toEqual(expected);
});
