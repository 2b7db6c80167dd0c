import type { Sql } from '#event-log';

const PAGE_ROWS = 2000;

/** Hands over the owner's vectors after a revision, and returns the last revision that the cache has dealt with. */
export async function feedVectors(
  sql: Sql,
  { ownerId, model }: { ownerId: string; model: string },
  range: { after: number; upTo: number },
  take: (revision: number, packed: Uint8Array) => void,
): Promise<number> {
  for (let reached = range.after; ;) {
    // One string for the page: decoding a bytea for each row costs the embedded database several times more.
    const [page] = await sql.query<
      { count: number; last: number | null; revisions: number[] | null; joined: string | null }[]
    >(
      `SELECT count(*), max(revision) AS last, json_agg(revision) FILTER (WHERE vector IS NOT NULL) AS revisions,
         encode(string_agg(vector, ''), 'base64') AS joined
       FROM (SELECT revision, vector FROM vectors WHERE owner_id = $1 AND model = $2 AND revision > $3 AND revision <= $4
             ORDER BY revision LIMIT ${PAGE_ROWS}) page`,
      [ownerId, model, reached, range.upTo],
    );
    const joined = Buffer.from(page.joined ?? '', 'base64');
    page.revisions?.forEach((revision, at, { length }) => {
      const bytes = joined.length / length;
      take(revision, joined.subarray(at * bytes, (at + 1) * bytes));
    });
    reached = page.last ?? reached;
    if (page.count < PAGE_ROWS) return reached;
  }
}
