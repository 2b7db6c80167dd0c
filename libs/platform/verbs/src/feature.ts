import type { Provider, Type } from '@nestjs/common';
import type { Projections } from '#event-log';
import { Dispatcher } from './dispatcher.js';
import { idempotencyProjection } from './idempotency.js';
import { Notices } from './notices.js';
import type { Verb } from './verb.js';
import { Writer } from './writer.js';

export interface BackgroundWorker {
  start(): Promise<void> | void;
  stop(): Promise<void>;
}

/** All that a feature library adds to the server. */
export interface Feature {
  /** Each verb brings the handler that `@Handles` gave it, if the handler's file is loaded. */
  verbs?: Verb[];
  providers?: Provider[];
  entities?: Type[];
  /** For tables that are not rebuilt from the log. */
  migrations?: Type[];
  /** Providers that run from when the server listens until it has drained. */
  workers?: Type<BackgroundWorker>[];
  projections?: Projections;
}

export const verbsFeature = {
  providers: [Dispatcher, Notices, Writer],
  projections: { ledger: [idempotencyProjection] },
} satisfies Feature;
