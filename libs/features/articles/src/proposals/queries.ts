import { principalName } from '#identity';
import { queryRecords, type Sql } from '#event-log';
import { notFound } from '#kernel';
import type { Scene } from '#verbs';
import type { Reader } from '../access.js';
import type { Revision } from '../article.js';
import { lineageOf, lineOf, readerOf } from '../queries.js';
import { sees, type StoredProposal } from './proposal.js';

/** Newest first. It does not check access. */
export const selectProposals = (
  sql: Sql,
  where: string,
  parameters: unknown[],
  limit: number | 'ALL' = 'ALL',
): Promise<StoredProposal[]> =>
  queryRecords(
    sql,
    `SELECT *, ${principalName('proposer_id')} AS proposer_name,
       (SELECT title FROM article_revisions WHERE id = article_id) AS title
     FROM proposals WHERE ${where} ORDER BY revision DESC LIMIT ${limit}`,
    parameters,
  );

export const ledBy = ({ seats }: Reader): string[] =>
  [...seats].flatMap(([id, { leads }]) => (leads ? id : []));

export const waitingForCaller = async (scene: Scene): Promise<StoredProposal[]> =>
  selectProposals(scene.sql, `status = 'pending' AND project_id = ANY($1)`, [ledBy(await readerOf(scene))]);

export async function visibleProposals(scene: Scene, ids: string[]): Promise<StoredProposal[]> {
  if (ids.length === 0) return [];
  const reader = await readerOf(scene);
  return (await selectProposals(scene.sql, 'id = ANY($1)', [ids])).filter((each) => sees(reader, each));
}

export async function demandProposal(scene: Scene, id: string): Promise<StoredProposal> {
  const [proposal] = await visibleProposals(scene, [id]);
  if (!proposal) throw notFound('proposal', id);
  return proposal;
}

/** The revision that a proposal names. It is undefined once that has been erased or quarantined. */
export async function proposedRevision(
  sql: Sql,
  { article_id }: StoredProposal,
): Promise<Revision | undefined> {
  const lineage = await lineageOf(sql, article_id);
  return lineage && (await lineOf(sql, lineage)).find(({ id }) => id === article_id);
}
