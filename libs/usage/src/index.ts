import type { Feature } from '#verbs';
import { usageProjection } from './projection.js';
import { UsageRecorder } from './usage-recorder.js';

export { usesSince } from './queries.js';
export { UsageRecorder };

export const usageFeature = {
  providers: [UsageRecorder],
  workers: [UsageRecorder],
  projections: { usage: [usageProjection] },
} satisfies Feature;
