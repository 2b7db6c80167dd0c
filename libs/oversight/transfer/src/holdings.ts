import { queryRecords } from '#event-log';
import { contentHash, placementOf, STATE_COLUMNS, withinPins } from '#memory';
import type { MemoryFacts, Placement } from '#memory';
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

  static async load({ sql, actor }: Scene, contents: string[]): Promise<Holdings> {
    // Materialised, so that stale statistics cannot lead the planner to walk all of the owner's memories.
    const rows = await queryRecords<Held & { places?: Placement[] }>(
      sql,
      `WITH same AS MATERIALIZED (SELECT * FROM memories WHERE content_hash = ANY($2))
       SELECT id, owner_id, content_hash, changed_at > recorded_at AS changed, ${STATE_COLUMNS}, (
         SELECT jsonb_agg(DISTINCT jsonb_strip_nulls(jsonb_build_object(
           'scope', scope, 'task_id', task_id, 'context_id', context_id, 'project_id', project_id)))
         FROM past_states WHERE id = same.id) AS places
       FROM same WHERE owner_id = $1 AND ${withinPins('$3')}`,
      [actor.id, contents.map(contentHash), actor.token.projectIds ?? null],
    );
    const holdings = new Holdings();
    for (const { places = [], ...memory } of rows)
      for (const place of [memory, ...places]) holdings.add(memory, place);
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
