import type { SelectQueryBuilder } from 'typeorm';
import { foreignCursor, isId, Pager, type Page, type PageArgs } from './paging.js';

/** One page of a query's rows, oldest first. The cursor's row is looked up among those rows, and no others. */
export async function pageInCreationOrder<Row extends { id: string; revision: number }>(
  query: SelectQueryBuilder<Row>,
  args: PageArgs,
): Promise<{ rows: Row[]; page: Page }> {
  const pager = new Pager(args, [isId]);
  const { alias } = query;
  if (pager.after) {
    const last = await query
      .clone()
      .andWhere(`${alias}.id = :cursorId`, { cursorId: pager.after[0] })
      .getOne();
    if (!last) throw foreignCursor();
    query.andWhere(`${alias}.revision > :cursorRevision`, { cursorRevision: last.revision });
  }
  const fetched = await query.orderBy(`${alias}.revision`).limit(pager.fetchCount).getMany();
  return pager.cut(fetched, ({ id }) => [id]);
}

/**
 * The same rule as a condition, for a query written in SQL: the rows of `table` that meet `among` and are newer than
 * the one whose id is the parameter `cursor`, unless that is NULL. Every argument is SQL, never a caller's text.
 */
export const afterCursor = (table: string, among: string, cursor: string, alias = table): string =>
  `${among} AND (${cursor}::text IS NULL
     OR ${alias}.revision > (SELECT revision FROM ${table} WHERE id = ${cursor} AND ${among}))`;
