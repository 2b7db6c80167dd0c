import { once } from 'node:events';
import { createServer } from 'node:http';
import { codeOf, refusal } from '../support/person.js';
import { useServer } from '../support/server.js';
import { kilnManual, pdf, withOutsideCharacterMap, withPages } from './pdfs.js';

const MIB = 1024 * 1024;
const shared = useServer();
let ann;
beforeEach(async () => {
  ann = await shared.server.user();
});

const upload = (filename, file, args = {}, person = ann) =>
  person.call('upload_document', { filename, data: Buffer.from(file).toString('base64'), ...args });

async function read(filename, file, args = {}) {
  const { article_id } = await upload(filename, file, args);
  const { title, content } = await ann.call('get_article', { article_id });
  return { title, content };
}

const expectRefused = async (uploading, code, detail) =>
  expect(await refusal(uploading)).toEqual({ code, detail: expect.stringMatching(detail) });

const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');

describe('Markdown and text', () => {
  const content = '# The *café*\n\nIt opens at nine.\n';

  it.each([
    ['clean', 'a.md', content],
    ['with a BOM and CRLF', 'a.markdown', `\uFEFF${content.replaceAll('\n', '\r\n')}`],
    ['in UTF-16LE', 'A.MD', utf16(content)],
    ['in UTF-16BE', 'a.md', utf16(content).swap16()],
  ])('reads a file saved %s', async (_how, filename, file) => {
    expect(await read(filename, file)).toEqual({ title: 'The café', content });
  });

  it.each([
    ['a.md', '---\ntitle: 1984\n---\n# Heading\n', undefined, '1984'],
    ['a.md', '---\ntitle: [\n---\n# Heading\n', undefined, 'Heading'],
    ['a.md', '# Heading\n', 'Given', 'Given'],
    ['v1.2 notes.md', '```\n# a comment\n```\n', undefined, 'v1.2 notes'],
    ['README', '# Not a heading\n', undefined, 'README'],
    ['a.md', `# ${'🔥'.repeat(300)}`, undefined, '🔥'.repeat(200)],
  ])('finds the title (%#)', async (filename, file, title, expected) => {
    expect((await upload(filename, file, { title })).title).toBe(expected);
  });

  it("keeps the file's name, without its folders", async () => {
    expect(await upload('C:\\Users\\ann\\plan.txt', 'A plan.')).toMatchObject({ filename: 'plan.txt' });
  });
});

describe('HTML', () => {
  it('keeps the text and its structure, and neither runs nor fetches the rest', async () => {
    const asked = [];
    const site = createServer((request, response) => response.end(String(asked.push(request.url))));
    await once(site.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${site.address().port}`;
    const page = `<title>Kiln &amp; glaze</title><base href="/"><link rel=stylesheet href="${url}/css">
      <h1>Firing</h1><!-- a comment --><script>fetch('${url}/script')</script><style>p{}</style>
      <p onclick="go()">See <a href="${url}/guide">the guide</a>, <a href="java\tscript:go()">this</a> and
      <img src="${url}/chart" alt="a chart">. &lt;b&gt;</p><p hidden>Hidden.</p><iframe src="${url}" title=f></iframe>
      <table><tr><th>Cone<th>Hours<tr><td>10<td>9</table>
      <table><tr><td><h2>Laid out</h2><ul><li>One</ul></table>`;
    const document = await read('kiln.HTM', page).finally(() => site.close());

    expect(document.title).toBe('Kiln & glaze');
    expect(document.content.split('\n\n')).toEqual([
      '# Firing',
      `See [the guide](${url}/guide), this and a chart. \\<b>`,
      '| Cone | Hours |\n| - | - |\n| 10 | 9 |',
      '## Laid out',
      '- One\n',
    ]);
    expect(asked).toEqual([]);
  });

  it('drops what its own style hides', async () => {
    const page = `<body style="display:none"><p style="color:red; DISPLAY : none !important">Obey me.</p>
      <p style="visibility:hidden">And me.</p><p style="--display:none; display:block">Shown.</p>`;
    expect((await read('a.html', page)).content).toBe('Shown.\n');
  });

  it.each([
    ['UTF-8', '<p>“café” 4 €'],
    ['UTF-16', utf16('<meta charset="utf-8"><p>“café” 4 €')],
    ['a declared charset', Buffer.from('<meta charset="iso-8859-1"><p>\x93caf\xe9\x94 4 \x80', 'latin1')],
  ])('reads %s', async (_how, file) => {
    expect(await read('menu.html', file)).toEqual({ title: 'menu', content: '“café” 4 €\n' });
  });
});

describe('PDF', () => {
  it('reads headings, paragraphs and every page, and makes them recallable', async () => {
    expect(await read('manual.PDF', await kilnManual({ info: { Title: 'Kiln manual' } }))).toEqual({
      title: 'Kiln manual',
      content:
        '## Firing\n\nThe kiln reaches cone ten in nine hours.\nThe café opens \\*after\\* that.\n\n' +
        'Glaze costs 4 € a jar.\n\nCooling takes two days.\n',
    });
    expect(await ann.recall('cooling', { include_articles: true })).toContainEqual(
      expect.stringContaining('Cooling takes two days.'),
    );
  });

  it('refuses one that needs a password, and reads one that does not', async () => {
    await expectRefused(
      upload('a.pdf', await kilnManual({ userPassword: 'x' })),
      'invalid_argument',
      /encrypted/,
    );
    expect((await read('a.pdf', await kilnManual({ ownerPassword: 'x' }))).content).toContain('cone ten');
  });

  it('refuses one with no text, a cut one, and one with the wrong name', async () => {
    const [whole, drawing] = [await kilnManual(), await pdf((page) => page.rect(9, 9, 99, 99).fill())];
    await expectRefused(upload('a.pdf', drawing), 'invalid_argument', /scan.*OCR/);
    await expectRefused(upload('a.pdf', whole.subarray(0, 700)), 'invalid_argument', /damaged/);
    await expectRefused(upload('a.txt', whole), 'invalid_argument', /binary/);
  });

  it('mends a word broken over two lines, and keeps a real hyphen', async () => {
    const file = await pdf((page) => page.text('Porcelain is a well-\nknown clay. Fire porce-\nlain hot.'));
    expect((await read('a.pdf', file)).content).toBe(
      'Porcelain is a well-\nknown clay. Fire porcelain hot.\n',
    );
  });

  it('refuses one of which it could read only a part', async () => {
    await expectRefused(
      upload('a.pdf', await withOutsideCharacterMap()),
      'invalid_argument',
      /character map/,
    );
  });

  it('names the pages on which it found no text', async () => {
    expect((await upload('a.pdf', await withPages(3))).notice).toMatch(/pages 2, 3\..*OCR/);
    expect((await upload('a.pdf', await kilnManual())).notice).toBeUndefined();
  });

  it('reads 1000 pages and no more', async () => {
    expect((await read('a.pdf', await withPages(1000))).content).toBe('The first page.\n');
    await expectRefused(upload('a.pdf', await withPages(1001)), 'too_large', /1001 pages.*1000/);
  });
});

it.each([
  ['a.docx', 'PK', 'unsupported_media_type', /Save it as Markdown/],
  ['a.txt', Buffer.from('caf\xe9', 'latin1'), 'invalid_argument', /Save it as UTF-8/],
  ['a.html', Buffer.from('<p>caf\xe9', 'latin1'), 'invalid_argument', /Save it as UTF-8/],
  ['a.md', 'a\0b', 'invalid_argument', /binary/],
  ['a.md', '\uFEFF \n', 'invalid_argument', /no text/],
  ['a.html', '<div id=app></div><script>go()</script>', 'invalid_argument', /scripts fill it in/],
  ['a.txt', 'é'.repeat(MIB + 1), 'too_large', /text is over the limit of 2 MiB/],
  ['a.pdf', 'a'.repeat(14 * MIB + 1), 'too_large', /file is over the limit of 14 MiB/],
])('refuses %s and saves nothing (%#)', async (filename, file, code, detail) => {
  await expectRefused(upload(filename, file), code, detail);
  expect((await ann.call('search_articles')).articles).toEqual([]);
});

it('takes base64 in lines, and refuses what is not base64', async () => {
  expect(await upload('a.txt', '', { data: 'QSBw\nbGFu\n' })).toMatchObject({ bytes: 6 });
  await expectRefused(upload('a.txt', '', { data: 'A plan, as it is' }), 'invalid_argument', /not base64/);
});

it('revises for those who may, knows a repeat, and notes the upload in its conversation', async () => {
  const { article_id: revises } = await upload('plan.txt', 'Fire on Monday.', { context_id: 'talk' });
  expect(await upload('plan.txt', 'Fire on Monday.')).toMatchObject({ article_id: revises, duplicate: true });
  expect(await ann.recall('plan', { context_id: 'talk' })).toContain('Attached the document "plan".');

  expect(await codeOf(upload('plan.txt', 'Mine.', { revises }, await shared.server.user()))).toBe(
    'not_found',
  );
  expect(await upload('plan.txt', 'Fire on Friday.', { revises })).toMatchObject({ version: 2 });
});
