import { Any } from 'typeorm';
import type { Sql } from '#event-log';
import { notFound } from '#kernel';
import { Page, PageArgs, pageInCreationOrder, type Scene } from '#verbs';
import { MergeRow } from './rows.js';

export const liveMerges = ({ sql, actor }: Scene): Promise<MergeRow[]> =>
  sql.find(MergeRow, { where: { owner_id: actor.id, undone: false }, order: { revision: 'ASC' } });

/** The merges of these owners, undone ones too, oldest first. It does not check access. */
export const mergesOf = (sql: Sql, ownerIds: string[]): Promise<MergeRow[]> =>
  sql.find(MergeRow, { where: { owner_id: Any(ownerIds) }, order: { revision: 'ASC' } });

export const pageOfMerges = (
  { sql, actor }: Scene,
  args: PageArgs,
): Promise<{ rows: MergeRow[]; page: Page }> =>
  pageInCreationOrder(sql.createQueryBuilder(MergeRow, 'merge').where({ owner_id: actor.id }), args);

export async function demandMerge({ sql, actor }: Scene, id: string): Promise<MergeRow> {
  const merge = await sql.findOneBy(MergeRow, { id, owner_id: actor.id });
  if (!merge) throw notFound('merge', id);
  return merge;
}
