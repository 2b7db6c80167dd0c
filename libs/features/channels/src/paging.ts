import { isId, Pager, type Page, type PageArgs } from '#verbs';

/** One page of a list that is ordered in code. */
export function pageOf<Row extends { id: string }>(
  all: Row[],
  args: PageArgs,
  isWanted: (row: Row) => boolean = () => true,
): { rows: Row[]; page: Page } {
  const pager = new Pager(args, [isId]);
  return pager.cut(pager.listedAfter(all, ({ id }) => id).filter(isWanted), ({ id }) => [id]);
}
