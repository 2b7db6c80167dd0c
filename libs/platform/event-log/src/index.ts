export type { Decision } from './commit-queue.js';
export { EventLog, type OpenOptions } from './event-log.js';
export {
  EventStore,
  storeUnavailable,
  WrongExpectedRevision,
  type Run,
  type StoredEvent,
} from './event-store.js';
export { byStream, EMPTY_HEAD, STREAM_NAMES } from './events.js';
export type { Author, Authored, Head, NewEvent, Recorded, StreamName } from './events.js';
export type { SealedEvent } from './codec.js';
export * from './transfer.js';
export { digestOf } from './verification.js';
export { eventLogMigrations } from './migrations.js';
export { each, type Handler, type Projection } from './projection.js';
export type { Projections } from './read-models.js';
export { SqlEventStore } from './sql-event-store.js';
export { asInstant, insertRows, queryRecords, type Sql } from './sql.js';
export { stampOf, type Position } from './stream-transaction.js';
export { Presence } from './presence.js';
export { Reactor } from './reactor.js';
export { textErased, type TextErased } from './erasure.js';
