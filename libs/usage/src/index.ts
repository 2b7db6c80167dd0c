import type { Feature } from '#verbs';
import { EraseQueries, EraseQueriesHandler, QueryEraser } from './erase-queries.js';
import { usageProjection } from './projection.js';
import { readsProjection } from './reads-projection.js';
import { recordingsProjection } from './recordings.js';
import { UsageRecorder } from './usage-recorder.js';

export type { AskedText } from './events.js';
export { usesSince } from './queries.js';
export { QueryEraser, UsageRecorder };

export const usageFeature = {
  verbs: [EraseQueries],
  providers: [UsageRecorder, QueryEraser, EraseQueriesHandler],
  workers: [UsageRecorder],
  projections: { usage: [usageProjection, readsProjection, recordingsProjection] },
} satisfies Feature;
