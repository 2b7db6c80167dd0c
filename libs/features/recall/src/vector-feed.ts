import type { Sql } from '#event-log';
import { embeddedUpTo } from '#memory';

const PAGE_ROWS = 2000;

interface VectorPage {
  embedded_up_to: number;
  revisions: number[] | null;
  joined: string | null;
}

/** Hands over the vectors of the owner's memories at these revisions, and returns those that are still to come. */
export async function feedVectors(
  sql: Sql,
  { ownerId, model }: { ownerId: string; model: string },
  wanted: number[],
  take: (revision: number, packed: Uint8Array) => void,
): Promise<number[]> {
  wanted.sort((a, b) => a - b);
  for (let start = 0; start < wanted.length; start += PAGE_ROWS) {
    const asked = wanted.slice(start, start + PAGE_ROWS);
    // One string for the page: decoding a bytea for each row costs the embedded database several times more.
    const [page] = await sql.query<VectorPage[]>(
      `SELECT ${embeddedUpTo('$1', 'model = $2')} AS embedded_up_to,
         json_agg(revision) AS revisions, encode(string_agg(vector, ''), 'base64') AS joined
       FROM vectors WHERE owner_id = $1 AND model = $2 AND revision = ANY($3::bigint[]) AND vector IS NOT NULL`,
      [ownerId, model, asked],
    );
    const joined = Buffer.from(page.joined ?? '', 'base64');
    page.revisions?.forEach((revision, at, { length }) => {
      const bytes = joined.length / length;
      take(revision, joined.subarray(at * bytes, (at + 1) * bytes));
    });
    if (page.embedded_up_to < asked[asked.length - 1])
      return wanted.filter((revision) => revision > page.embedded_up_to);
  }
  return [];
}
