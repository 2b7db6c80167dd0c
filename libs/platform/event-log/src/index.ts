export type { SealedEvent } from './codec.js';
export { textErased, type TextErased } from './erasure.js';
export { EventLog } from './event-log.js';
export {
  EventStore,
  storeUnavailable,
  WrongExpectedRevision,
  type Run,
  type StoredEvent,
} from './event-store.js';
export {
  byStream,
  EMPTY_HEAD,
  STREAM_NAMES,
  type Author,
  type Authored,
  type Head,
  type NewEvent,
  type Recorded,
  type StreamName,
} from './events.js';
export { eventLogMigrations } from './migrations.js';
export { demandOwnLog } from './own-log.js';
export { Presence } from './presence.js';
export { each, type Handler, type Listener, type Projection } from './projection.js';
export { Reactor } from './reactor.js';
export type { Projections } from './read-models.js';
export { SqlEventStore } from './sql-event-store.js';
export { asInstant, insertRows, queryRecords, type Sql } from './sql.js';
export { stampOf, type Position } from './stream-transaction.js';
export {
  checkPage,
  exportStream,
  headOf,
  importPage,
  isRestoreUnfinished,
  markRestore,
  type EventPage,
} from './transfer.js';
export { amidDepartures } from './undoing/departures.js';
export {
  about,
  combined,
  inPages,
  keptFor,
  subjectsOf,
  type Docket,
  type FactSource,
  type Kept,
  type Reversal,
  type Ruling,
  type Undoer,
  type UndoRequest,
} from './undoing/docket.js';
export { defineReason, detailOf, REASON_NAMES, type Reason } from './undoing/reasons.js';
export { both, switchedOnBy, undoSetting } from './undoing/setting.js';
export { Treatments } from './undoing/treatments.js';
export { unwind } from './undoing/unwind.js';
export { digestOf } from './verification.js';
