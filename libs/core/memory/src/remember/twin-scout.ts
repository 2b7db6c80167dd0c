import type { Sql } from '#event-log';
import type { Scene } from '#verbs';
import { ownMemories } from '../gate.js';
import { memoryProjection } from '../projection.js';
import { Twins } from '../twins.js';

/**
 * Looks for twins on behalf of all the writes that wait for the lock. Most texts are new, and one query can show that
 * for them all.
 */
export class TwinScout {
  private readonly waiting = new Set<{ content_hash: string }>();
  private readonly scouted = new WeakMap<Sql, { changedAt: number; known: Map<string, boolean> }>();

  async during<Result>(statement: { content_hash: string }, write: () => Promise<Result>): Promise<Result> {
    this.waiting.add(statement);
    return write().finally(() => this.waiting.delete(statement));
  }

  /** Call it under the lock. */
  async twinsOf(scene: Scene, statement: { content_hash: string }): Promise<Twins> {
    const isNew = this.waiting.size > 1 && !(await this.isKnown(scene, statement.content_hash));
    return isNew ? new Twins([], scene.now) : ownMemories(scene).twinsOf([statement]);
  }

  /** Writes keep joining a group while it is decided, so it asks again for those that came since. */
  private async isKnown({ sql, changedAt: changes }: Scene, hash: string): Promise<boolean> {
    const changedAt = changes[memoryProjection.name];
    const scouted = this.scouted.get(sql);
    const known = scouted && scouted.changedAt === changedAt ? scouted.known : new Map<string, boolean>();
    if (!known.has(hash)) {
      const hashes = [...this.waiting].map(({ content_hash }) => content_hash).filter((h) => !known.has(h));
      const rows = await sql.query<{ content_hash: string }[]>(
        'SELECT DISTINCT content_hash FROM memories WHERE content_hash = ANY($1)',
        [hashes],
      );
      for (const asked of hashes) known.set(asked, false);
      for (const { content_hash } of rows) known.set(content_hash, true);
      this.scouted.set(sql, { changedAt, known });
    }
    return known.get(hash) ?? true;
  }
}
