import type { Provider, Type } from '@nestjs/common';
import type { Projections } from '#event-log';
import { Dispatcher } from './dispatcher.js';
import { idempotencyProjection } from './idempotency.js';
import type { Verb } from './verb.js';
import { Writer } from './writer.js';

/** All that a feature library adds to the server. */
export interface Feature {
  verbs?: Verb[];
  providers?: Provider[];
  entities?: Type[];
  projections?: Partial<Projections>;
}

export const verbsFeature = {
  providers: [Dispatcher, Writer],
  projections: { ledger: [idempotencyProjection] },
} satisfies Feature;
