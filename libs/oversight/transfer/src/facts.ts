import type { NewEvent } from '#event-log';
import type { Instant } from '#kernel';
import { contentHash, remember, Twins, type Anchors, type Placement, type Ring } from '#memory';
import type { Actor } from '#verbs';
import type { Holdings } from './holdings.js';
import type { Fact } from './records.js';

export interface Destination {
  anchors: Anchors;
  ring?: Ring;
  source_agent?: string;
}

/**
 * The event that stores a fact. There is none if the text has been in this place before, so that what its owner
 * retired or moved stays so.
 */
export function addFact(
  actor: Actor,
  { content, title, entities, valid_from, valid_to }: Fact,
  { anchors, ring, source_agent }: Destination,
  holdings: Holdings,
  now: Instant,
): NewEvent[] {
  const content_hash = contentHash(content);
  const text = { content, title, entities, source_agent };
  const statement = { text, content_hash, owner_scope: ring, valid_from, valid_to };
  const event = remember(actor, statement, anchors, new Twins([], now), now);
  const memory = { ...(event.data as Placement), content_hash };
  if (holdings.like(memory).length > 0) return [];
  holdings.add({ ...memory, id: event.subject, owner_id: actor.id, status: 'current', valid_from: now });
  return [event];
}
