import { queryRecords } from '#event-log';
import type { Instant } from '#kernel';
import { Choice, ObjectList, Text, Time, type Scene } from '#verbs';
import { STATUSES, type Status } from '../memory.js';
import { RINGS, type Ring } from '../rings.js';
import { Interval, Memory } from '../views.js';

/** What Engram believed of a version, and between which times it believed that. */
export class PastBelief {
  @Choice(STATUSES) status!: Status;
  @Choice(RINGS) scope!: Ring;
  @Time() valid_from!: Instant;
  @Time({ optional: true }) valid_to?: Instant;
  @ObjectList(Interval, { optional: true }) earlier_validity?: Interval[];
  @Text({ optional: true }) reason?: string;
  @Time() known_from!: Instant;
  @Time() known_to!: Instant;
}

export class Version extends Memory {
  @ObjectList(PastBelief, { about: 'Oldest first. The present belief is the version itself.' })
  past_beliefs!: PastBelief[];
}

export async function withPastBeliefs({ sql }: Scene, versions: Memory[]): Promise<Version[]> {
  const rows = await queryRecords<PastBelief & { id: string }>(
    sql,
    `SELECT id, status, scope, valid_from, valid_to, earlier_validity, reason,
       changed_at AS known_from, until_at AS known_to
     FROM past_states WHERE id = ANY($1) ORDER BY changed_revision`,
    [versions.map(({ memory_id }) => memory_id)],
  );
  return versions.map((version) => ({
    ...version,
    past_beliefs: rows.filter(({ id }) => id === version.memory_id).map(({ id, ...belief }) => belief),
  }));
}
