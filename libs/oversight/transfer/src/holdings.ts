import { groupBy } from 'es-toolkit';
import { idsOf } from '#kernel';
import { contentHash, ownMemories, placementOf, type MemoryFacts, type Placement } from '#memory';
import type { Scene } from '#verbs';

export interface Held extends MemoryFacts {
  /** Its state has changed on this server since it was written. */
  changed?: boolean;
}

const keyOf = (hash: string | undefined, placement: Placement): string =>
  JSON.stringify([hash, placementOf(placement)]);

/** An owner's memories of any status, found by their text and by any place in which they have ever been. */
export class Holdings {
  private readonly byKey = new Map<string, Held[]>();

  static async load(scene: Scene, contents: string[]): Promise<Holdings> {
    const own = ownMemories(scene);
    const same = await own.withText(contents.map(contentHash));
    const earlier =
      same.length === 0
        ? []
        : await own.query<Placement & { id: string }>(
            'SELECT DISTINCT id, scope, task_id, context_id, project_id FROM own_past_states WHERE id = ANY($1)',
            [idsOf(same)],
          );
    const placesOf = groupBy(earlier, ({ id }) => id);
    const holdings = new Holdings();
    for (const memory of same)
      for (const place of [memory, ...(placesOf[memory.id] ?? [])]) holdings.add(memory, place);
    return holdings;
  }

  add(memory: Held, place: Placement = memory): void {
    const key = keyOf(memory.content_hash, place);
    this.byKey.set(key, [...(this.byKey.get(key) ?? []), memory]);
  }

  like(memory: Placement & { content_hash?: string }): Held[] {
    return this.byKey.get(keyOf(memory.content_hash, memory)) ?? [];
  }
}
