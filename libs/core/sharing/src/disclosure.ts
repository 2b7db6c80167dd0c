import { uniq } from 'es-toolkit';
import type { NewEvent } from '#event-log';
import type { MemoryEvent } from '#memory';
import type { Scene } from '#verbs';
import type { SharingEvent } from './events.js';
import { hasStandingGrant } from './queries.js';

const MAY_DISCLOSE: string[] = ['memory.restored', 'memory.rescoped', 'grant.carried'] satisfies (
  MemoryEvent | SharingEvent
)['type'][];

/** Whether these events may show a memory to somebody, through a grant of its owner's that they leave standing. */
export const mayDisclose = (scene: Scene, events: NewEvent[]): Promise<boolean> =>
  hasStandingGrant(
    scene,
    uniq(events.filter(({ type }) => MAY_DISCLOSE.includes(type)).map(({ owner }) => owner)),
    events.filter(({ type }) => type === 'grant.revoked').map(({ subject }) => subject),
  );
