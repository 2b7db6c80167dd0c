import { table } from './table.js';

const draw = (text: string, maxLines = Infinity): string[] =>
  table(
    [text],
    [
      { head: 'Text', cell: (row) => row, wraps: { maxLines } },
      { head: 'Id', cell: () => 'mem_1' },
    ],
  ).split('\n');

const columnsOf = (line: string): number => line.replace(/[\p{Script=Han}🎉]/gu, '..').length;

it.each([
  ['wide characters', '周五发布支付服务🎉'.repeat(40)],
  ['one long word', 'abcdefghij'.repeat(1600)],
  ['escape codes', '\u001b[31mred\r\u0008'.repeat(40)],
])('keeps its frame straight and within the terminal around %s', (_, text) => {
  const widths = new Set(draw(text).map(columnsOf));
  expect(widths.size).toBe(1);
  expect([...widths][0]).toBeLessThanOrEqual(process.stdout.columns || Number(process.env.COLUMNS) || 100);
});

it('loses no character in wrapping, and says how much it leaves out of a long text', () => {
  const text = '周五发布支付服务🎉'.repeat(40);
  const cells = draw(text).slice(3, -1);
  expect(cells.map((line) => line.split('│')[1].trim()).join('')).toBe(text);
  expect(draw('line\n'.repeat(9) + 'last', 3).at(-2)).toContain('… 8 more lines');
});
