import type { Feature } from '#verbs';
import { usageProjection } from './projection.js';
import { UsageRecorder } from './usage-recorder.js';

export { UsageRecorder };

export const usageFeature = {
  providers: [UsageRecorder],
  projections: { usage: [usageProjection] },
} satisfies Feature;
