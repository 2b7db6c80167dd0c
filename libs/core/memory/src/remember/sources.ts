import type { Scene } from '#verbs';

export const CITABLE_EVENTS = 'CitableEvents';

/** The port through which memory learns which channel events a caller may cite. */
export interface CitableEvents {
  /** Refuses unless the caller may read them all. It waits for another stream, so never call it under the lock. */
  demandReadable(scene: Scene, eventIds: string[]): Promise<unknown>;
}

export async function demandCitable(
  events: CitableEvents,
  scene: Scene,
  statements: { source_event_id?: string }[],
): Promise<void> {
  const ids = new Set(statements.flatMap(({ source_event_id }) => source_event_id ?? []));
  if (ids.size > 0) await events.demandReadable(scene, [...ids]);
}
