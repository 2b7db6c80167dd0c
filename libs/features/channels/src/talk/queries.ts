import { uniqBy } from 'es-toolkit';
import { queryRecords, type Sql } from '#event-log';
import { idsOf } from '#kernel';
import type { Talk } from './events.js';
import { KIND, type Heard } from './heard.js';

/** In the order of arrival, and with no text. It does not check access. `where` is SQL. */
export const selectTalk = (sql: Sql, where: string, parameters: unknown[]): Promise<Talk[]> =>
  queryRecords(
    sql,
    `SELECT id, recorded_at, relay, channel_id, kind, pubkey, created_at, keys, target_ids, reply_to, root_id,
       says_direct, project_id, withheld
     FROM channel_events WHERE ${where} ORDER BY revision`,
    parameters,
  );

export const talkWithIds = (sql: Sql, ids: string[]): Promise<Talk[]> =>
  selectTalk(sql, 'id = ANY($1)', [ids]);

/** The edits of these events, whoever signed them. */
export const editsOf = (sql: Sql, ids: string[]): Promise<Talk[]> =>
  selectTalk(sql, `kind = ${KIND.edit} AND target_ids && $1::text[]`, [ids]);

export async function contentsOf(sql: Sql, ids: string[]): Promise<Map<string, string>> {
  const rows = await sql.query<{ id: string; content: string }[]>(
    'SELECT id, content FROM channel_events WHERE id = ANY($1) AND content IS NOT NULL',
    [ids],
  );
  return new Map(rows.map(({ id, content }) => [id, content]));
}

/** The stored events that can take the text of these new ones, or lose their own through them. */
export async function relatedTo(sql: Sql, relay: string, fresh: Heard[]): Promise<Talk[]> {
  const channelsOf = (passes: (event: Heard) => unknown): string[] =>
    fresh.filter(passes).flatMap(({ channel_id }) => channel_id ?? []);
  const touched = await selectTalk(
    sql,
    `relay = $1 AND (target_ids && $2::text[]
       OR channel_id = ANY($3) AND kind = ${KIND.moderatorDelete}
       OR channel_id = ANY($4) AND withheld IS NULL)`,
    [
      relay,
      idsOf(fresh),
      channelsOf(({ kind }) => kind === KIND.moderators),
      channelsOf(({ says_direct }) => says_direct),
    ],
  );
  const targets = await talkWithIds(
    sql,
    [...fresh, ...touched].flatMap(({ target_ids }) => target_ids),
  );
  return uniqBy([...touched, ...targets, ...(await editsOf(sql, idsOf(targets)))], ({ id }) => id);
}
