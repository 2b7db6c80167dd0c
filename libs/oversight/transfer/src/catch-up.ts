import { isEqual } from 'es-toolkit';
import type { NewEvent } from '#event-log';
import { idsOf, type Instant } from '#kernel';
import { beliefChanged, beliefOf, placementOf, type MemoryFacts } from '#memory';
import type { Holdings } from './holdings.js';
import type { ExportedVersion } from './records.js';
import { changeTo, restore } from './restore.js';
import { restoredId } from './restored-id.js';

/** Each restored version with the file's record of it. None if the file lacks one of them. */
function paired(restored: MemoryFacts[], versions: ExportedVersion[]): [MemoryFacts, ExportedVersion][] {
  const byId = new Map(
    versions.map((each) => [restoredId('mem_', restored[0].owner_id, each.memory_id), each]),
  );
  if (!restored.every(({ id }) => byId.has(id))) return [];
  return restored.map((memory) => [memory, byId.get(memory.id) as ExportedVersion]);
}

const wasBelieved = ({ status, valid_from, valid_to }: MemoryFacts, version: ExportedVersion): boolean =>
  [version, ...(version.past_beliefs ?? [])].some(
    (belief) => belief.status === status && belief.valid_from === valid_from && belief.valid_to === valid_to,
  );

/**
 * Whether a later export goes on from the versions that an earlier one restored. It does not if one of them has been
 * revised, retired or erased here, since the owner's word on this server counts for more than a file's.
 */
export function goesOnFrom(restored: MemoryFacts[], versions: ExportedVersion[]): boolean {
  const pairs = paired(restored, versions);
  return (
    pairs.length > 0 &&
    pairs.every(([memory, version]) => wasBelieved(memory, version)) &&
    (versions.length > pairs.length || pairs.some(([memory, version]) => memory.status !== version.status))
  );
}

/** Brings restored versions level with a later export. Not if they have moved, since the news could then reach others. */
export function catchUp(
  restored: MemoryFacts[],
  versions: ExportedVersion[],
  holdings: Holdings,
  now: Instant,
): NewEvent[] {
  const pairs = paired(restored, versions);
  if (!pairs.every(([memory, version]) => isEqual(placementOf(memory), placementOf(version)))) return [];
  const storedIds = new Set(idsOf(restored));
  const additions = restore(restored[0].owner_id, versions, holdings, now).filter(
    ({ subject }) => !storedIds.has(subject),
  );
  // The owner has the newer text already, as another memory.
  if (versions.length > pairs.length && additions.length === 0) return [];
  const changes = pairs
    .filter(([memory, version]) => !isEqual(beliefOf(memory), beliefOf(version)))
    .map(([memory, version]) => beliefChanged(changeTo(version), memory, beliefOf(version), version.reason));
  return [...changes, ...additions];
}
