import { Injectable } from '@nestjs/common';
import { grantsOver, GrantSource, holdsAt, isOwn, loadMemories, PassageSource } from '#memory';
import { UsageRecorder } from '#usage';
import type { Scene } from '#verbs';
import { Echoes, type Recalled } from './echoes.js';

const RECENT_RECALLS = 200;
const RECENT_MEMORIES = 1000;

/** Only an owner token may learn what the account's other credentials have recalled. */
async function latelyGiven({ sql, actor: { id, token } }: Scene): Promise<string[]> {
  const rows = await sql.query<{ id: string }[]>(
    `WITH recalls AS (
       SELECT revision, memory_ids FROM reads
       WHERE reader_id = $1 AND asked IS NOT NULL AND ($2::text IS NULL OR credential = $2)
       ORDER BY revision DESC LIMIT ${RECENT_RECALLS})
     SELECT id FROM recalls, unnest(memory_ids) id GROUP BY id ORDER BY max(revision) DESC, id LIMIT ${RECENT_MEMORIES}`,
    [id, token.role === 'owner' ? null : token.id],
  );
  return rows.map((row) => row.id);
}

@Injectable()
export class RecentRecalls {
  constructor(
    private readonly usage: UsageRecorder,
    private readonly grants: GrantSource,
    private readonly passages: PassageSource,
  ) {}

  /**
   * Over the memories and passages that the caller was lately given and can still open. A caller sees which of its
   * sentences are left out, so comparing with any other text would tell it what has become of that text.
   */
  async echoesFor(scene: Scene): Promise<Echoes> {
    await this.usage.awaitAllNodes();
    const ids = await latelyGiven(scene);
    const passages = await this.passages.readableAmong(scene, ids);
    return new Echoes([
      ...(await this.readableMemories(scene, ids)),
      ...passages.map(({ content }) => ({ content, isCurrent: true })),
    ]);
  }

  private async readableMemories(scene: Scene, ids: string[]): Promise<Recalled[]> {
    const { sql, actor, now, revision } = scene;
    const viewer = { actor, grants: await this.grants.to(scene) };
    return (await loadMemories(sql, ids, revision))
      .filter(
        (memory) => isOwn(actor, memory) || (grantsOver(memory, viewer).length > 0 && holdsAt(memory, now)),
      )
      .flatMap(({ content, status }) => (content ? { content, isCurrent: status === 'current' } : []));
  }
}
