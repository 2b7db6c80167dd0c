import { setImmediate as nextTurn } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { chunk, intersection } from 'es-toolkit';
import { idsOf } from '#kernel';
import { ArticleTexts, type Remark } from '#lineage';
import type { Scene } from '#verbs';
import { selectProposals } from './proposals/queries.js';
import { readable } from './queries.js';

/** Revisions are read a few at a time, since each can be 2 MiB. */
const PAGE_REVISIONS = 8;

/** Tells an erasure what the caller has written in articles and on proposals. */
@Injectable()
export class OwnTexts extends ArticleTexts {
  async articlesWith(scene: Scene, test: (text: string) => boolean, knownIds: string[]): Promise<string[]> {
    const { sql, actor } = scene;
    const revisions = await sql.query<{ id: string; lineage_id: string }[]>(
      `SELECT r.id, r.lineage_id FROM articles a JOIN article_revisions r ON r.lineage_id = a.id
       WHERE NOT erased AND (a.owner_id = $1 OR a.id = ANY($2) AND r.author_id = $1) ORDER BY r.revision`,
      [actor.id, (await readable(scene)).map(({ lineage }) => lineage.id)],
    );
    const found = new Set(
      intersection(
        revisions.map(({ lineage_id }) => lineage_id),
        knownIds,
      ),
    );
    for (const page of chunk(revisions, PAGE_REVISIONS)) {
      const texts = await sql.query<{ lineage_id: string; text: string }[]>(
        `SELECT lineage_id, concat_ws(E'\\n', filename, title, content) AS text FROM article_revisions
         WHERE id = ANY($1) AND lineage_id <> ALL($2) ORDER BY revision`,
        [idsOf(page), [...found]],
      );
      for (const { lineage_id, text } of texts) {
        if (test(text)) found.add(lineage_id);
        await nextTurn();
      }
    }
    return [...found];
  }

  async remarksOf({ sql, actor }: Scene): Promise<Remark[]> {
    const proposals = await selectProposals(sql, '$1 IN (proposer_id, decided_by)', [actor.id]);
    return proposals.map(({ id: proposal_id, proposer_id, note, reason = '' }) =>
      proposer_id === actor.id
        ? { proposal_id, text: `${note ?? ''}\n${reason}`, isErasable: true }
        : { proposal_id, text: reason, isErasable: note === undefined },
    );
  }
}
