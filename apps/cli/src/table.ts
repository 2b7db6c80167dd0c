import Table from 'cli-table3';
import { wrapAnsi } from 'fast-wrap-ansi';
import { inert } from './output.js';

export interface Column<Row> {
  head: string;
  cell: (row: Row) => string;
  /** The column of free text, which takes the width that the others leave. They must hold ASCII only. */
  wraps?: { maxLines: number };
}

const MIN_WRAPPED_COLUMNS = 20;
const CELL_FRAME_COLUMNS = '│  '.length;

const NO_RULE_ABOVE = { mid: '', 'left-mid': '', 'mid-mid': '', 'right-mid': '' };

const terminalColumns = (): number => process.stdout.columns || Number(process.env.COLUMNS) || 100;

const longestLine = (texts: string[]): number =>
  Math.max(...texts.flatMap((text) => text.split('\n')).map((line) => line.length));

// The table's own wrapping counts code units, so it cuts wide characters and long words short.
function wrap(text: string, width: number, maxLines: number): string[] {
  const lines = wrapAnsi(inert(text), width, { hard: true }).split('\n');
  if (lines.length <= maxLines) return lines;
  return [...lines.slice(0, maxLines - 1), `… ${lines.length - maxLines + 1} more lines`];
}

export function table<Row>(rows: Row[], columns: Column<Row>[]): string {
  const taken = columns
    .map(({ head, cell, wraps }) => (wraps ? 0 : longestLine([head, ...rows.map(cell)])))
    .reduce((sum, width) => sum + width + CELL_FRAME_COLUMNS, 1);
  const width = Math.max(MIN_WRAPPED_COLUMNS, terminalColumns() - taken);

  const drawn = new Table({ head: columns.map(({ head }) => head), style: { head: [], border: [] } });
  for (const row of rows) {
    const cells = columns.map(({ cell, wraps }) =>
      wraps ? wrap(cell(row), width, wraps.maxLines) : cell(row).split('\n'),
    );
    // A table row for each line: drawing a cell of many lines takes time cubic in its length.
    for (let at = 0; cells.some((lines) => at < lines.length); at++) {
      drawn.push(cells.map((lines) => ({ content: lines[at] ?? '', chars: at > 0 ? NO_RULE_ABOVE : {} })));
    }
  }
  return drawn.toString();
}
