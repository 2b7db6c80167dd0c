import { hash } from 'node:crypto';
import type { Contradiction } from '#contradictions';
import type { Grants, Ring } from '#memory';
import type { Entity } from '#ranking';
import type { Scene } from '#verbs';

export const KINDS = [
  'contradiction',
  'duplicate_entities',
  'duplicate_memories',
  'stale',
  'unreachable',
  'unanswered',
] as const;
export type Kind = (typeof KINDS)[number];

export const isKind = (text: string): text is Kind => KINDS.some((kind) => kind === text);

export const ACTIONS = ['resolve', 'merge', 'forget', 'rescope'] as const;
export type Action = (typeof ACTIONS)[number];

export const MAX_FINDINGS_A_KIND = 200;

/** All but a merge act on the finding's first memory. */
export type Remedy = { description: string } & (
  | { action: 'resolve'; contradiction: Contradiction }
  | { action: 'merge'; entity: Entity; into: Entity }
  | { action: 'forget' }
  | { action: 'rescope'; ring: Ring }
);

export interface Finding {
  id: string;
  kind: Kind;
  /** What a dismissal goes by. It can hold text, and is never stored. */
  topic: string;
  detail: string;
  memoryIds: string[];
  entities?: Entity[];
  asked?: { recallId: string; query: string; times: number };
  remedy?: Remedy;
}

/** What every finder works from. */
export interface Inquiry {
  scene: Scene;
  /** The caller's grants that have not ended. */
  grants: Grants;
  /** The topics of the findings that the caller has dismissed. */
  dismissed: Set<string>;
}

/** Findings are not stored. An id says where to look again, and holds no text and no hash of any. */
export const findingId = (kind: Kind, parts: (string | number)[]): string => [kind, ...parts].join(':');

export function parseFindingId(id: string): { kind: Kind; parts: string[] } | undefined {
  const [kind, ...parts] = id.split(':');
  return isKind(kind) && parts.length > 0 ? { kind, parts } : undefined;
}

/** Ties an id to the times and grants that were reported, so that an approval covers those and no others. */
export const stampOf = (facts: unknown[]): string => hash('sha256', JSON.stringify(facts)).slice(0, 8);

export const topicOf = (kind: Kind, about: string[]): string => [kind, ...about.toSorted()].join(' ');

/** The fields that identify a finding about memories. */
export const identify = (
  kind: Kind,
  memoryIds: string[],
  ...stamp: string[]
): Pick<Finding, 'id' | 'kind' | 'topic' | 'memoryIds'> => ({
  id: findingId(kind, [...memoryIds, ...stamp]),
  kind,
  topic: topicOf(kind, memoryIds),
  memoryIds,
});

/** How many rows fill a report even if every dismissed finding is among them. */
export const rowsToFetch = ({ dismissed }: Inquiry): number => MAX_FINDINGS_A_KIND + dismissed.size;

export const dayOf = (instant: string): string => instant.slice(0, 10);
