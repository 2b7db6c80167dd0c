import { placementKey, RINGS, type Grants, type StoredMemory } from '#memory';

export type Copy = Pick<
  StoredMemory,
  | 'id'
  | 'owner_id'
  | 'status'
  | 'scope'
  | 'task_id'
  | 'context_id'
  | 'project_id'
  | 'lent_to'
  | 'title'
  | 'importance'
  | 'valid_to'
  | 'recorded_at'
>;

const widthOf = ({ scope }: Copy): number => RINGS.indexOf(scope);

function surrounds(wide: Copy, narrow: Copy): boolean {
  if (widthOf(wide) <= widthOf(narrow)) return placementKey(wide) === placementKey(narrow);
  // A pinned token would lose a fact whose only copy is anchored to another project.
  if (wide.project_id !== undefined && wide.project_id !== narrow.project_id) return false;
  return wide.scope !== 'context' || wide.context_id === narrow.context_id;
}

/** Of two memories with one wording: whether nobody loses anything if only `kept` stays. */
export const standsInFor = (kept: Copy, spare: Copy, grants: Grants): boolean =>
  surrounds(kept, spare) &&
  spare.lent_to === undefined &&
  (spare.title === undefined || spare.title === kept.title) &&
  (kept.valid_to === undefined || (spare.valid_to !== undefined && spare.valid_to <= kept.valid_to)) &&
  grants.covering(spare).every((grant) => grants.covering(kept).includes(grant));

const bestFirst = (a: Copy, b: Copy): number =>
  widthOf(b) - widthOf(a) ||
  b.importance - a.importance ||
  a.recorded_at.localeCompare(b.recorded_at) ||
  a.id.localeCompare(b.id);

/** Among memories with one wording. None is both spare and kept, so every pair can be approved. */
export function sparesAmong(copies: Copy[], grants: Grants): { spare: Copy; kept: Copy }[] {
  const staying: Copy[] = [];
  return copies.toSorted(bestFirst).flatMap((spare) => {
    const kept = staying.find((other) => standsInFor(other, spare, grants));
    if (!kept) staying.push(spare);
    return kept ? { spare, kept } : [];
  });
}
