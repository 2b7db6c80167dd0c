import type { Feature } from '#verbs';
import { ListEntities, ListEntitiesHandler } from './entities/list-entities.js';
import { ListMerges, ListMergesHandler } from './entities/list-merges.js';
import {
  MergeEntities,
  MergeEntitiesHandler,
  UndoMerge,
  UndoMergeHandler,
} from './entities/merge-entities.js';
import { MergeCache, MergeRow } from './entities/merges.js';
import { mergesProjection } from './entities/projection.js';
import { Embeddings } from './meaning/embeddings.js';
import { vectorMigrations } from './meaning/migrations.js';
import { VectorWriter } from './meaning/vector-writer.js';
import { CloseTask, CloseTaskHandler } from './placing/close-task.js';
import { LendToTask, LendToTaskHandler } from './placing/lend-to-task.js';
import { RescopeMemory, RescopeMemoryHandler } from './placing/rescope-memory.js';
import { Presenter } from './presenter.js';
import { memoryProjection } from './projection.js';
import { GetMemory, GetMemoryHandler } from './reading/get-memory.js';
import { ListMemories, ListMemoriesHandler } from './reading/list-memories.js';
import { RecallHandler } from './recalling/handler.js';
import { PassageSearch } from './recalling/passage-search.js';
import { ReaderIndexes } from './recalling/reader-indexes.js';
import { Recall } from './recalling/verb.js';
import { RememberBatchHandler } from './remember/remember-batch.js';
import { RememberHandler } from './remember/remember-one.js';
import { Remember, RememberBatch } from './remember/verbs.js';
import { Situations } from './situations.js';
import { GetStatus, GetStatusHandler } from './status.js';

export { beliefChanged, beliefOf, endedBy, forgotten, resumed } from './beliefs.js';
export { KnownAt, ValidAt } from './clocks.js';
export type { BeliefChanged, MemoryEvent, MemoryLent, MemoryRevised, MemoryText } from './events.js';
export { coverageKey, Grants, GrantSource, recallWith, type Grant, type GrantTerms } from './grants.js';
export { contentHash, type MemoryFacts, type StoredMemory } from './memory.js';
export { demandRightToWiden, RecallWith, Rescoped } from './placing/audience.js';
export { rescope } from './placing/decisions.js';
export {
  demandOwnFacts,
  demandOwnVersion,
  LATEST,
  loadFacts,
  loadMemories,
  loadTwins,
  writtenIn,
} from './queries.js';
export { CITABLE_EVENTS } from './remember/sources.js';
export { endsBeforeItBegins, remember } from './remember/decisions.js';
export { MEMORY_BYTES, TITLE_BYTES } from './remember/verbs.js';
export {
  ANCHOR_OF,
  declarationFor,
  overlay,
  placementKey,
  placementOf,
  RINGS,
  type Anchors,
  type Placement,
  type Ring,
} from './rings.js';
export { ActiveProjectId, SituatedWriteArgs, SituationArgs } from './situation.js';
export { Twins } from './twins.js';
export { Memory, WrittenBy, writtenBy } from './views.js';
export { PassageSearch, Presenter, ReaderIndexes, Situations };
export { Embeddings, type Download, type Embeddable } from './meaning/embeddings.js';

export { everHeldAt } from './clocks.js';
export { ContradictionSource, type ContradictionFlags } from './contradictions.js';
export { mergeEntities, obstacleToMerge, undoMerge } from './entities/decisions.js';
export { liveMerges } from './entities/merges.js';
export type { Belief, LoanEnded, MemoryRescoped } from './events.js';
export { holdsAt, STATUSES, type Status } from './memory.js';
export { STATE_COLUMNS } from './projection.js';
export { currentWithText, lineagesOf } from './queries.js';
export { accessTo, grantsOver, isOwn, withinPins, type Viewer } from './visibility.js';
export { TIERS, type MemoryRemembered, type Tier, type TierChanged } from './events.js';
export {
  ANALYSIS_VERSION,
  featuresOf,
  featuresOfRedacted,
  isSensitive,
  prepareFeatures,
} from './features.js';
export { PassageSource, type PassageVector, type Shelf, type StoredPassage } from './passages.js';
export { QUERY_BYTES, Recall, RecalledMemory, type Recalled } from './recalling/verb.js';
export { firstStateOf } from './projection.js';
export { Rerun } from './recalling/rerun.js';
export { memoryProjection, MergeRow };

export const memoryFeature = {
  verbs: [
    Remember,
    RememberBatch,
    Recall,
    GetMemory,
    ListMemories,
    RescopeMemory,
    LendToTask,
    CloseTask,
    ListEntities,
    MergeEntities,
    UndoMerge,
    ListMerges,
    GetStatus,
  ],
  providers: [
    Embeddings,
    VectorWriter,
    MergeCache,
    Presenter,
    Situations,
    ReaderIndexes,
    PassageSearch,
    ListEntitiesHandler,
    MergeEntitiesHandler,
    UndoMergeHandler,
    ListMergesHandler,
    RememberHandler,
    RememberBatchHandler,
    RecallHandler,
    GetMemoryHandler,
    ListMemoriesHandler,
    RescopeMemoryHandler,
    LendToTaskHandler,
    CloseTaskHandler,
    GetStatusHandler,
  ],
  entities: [MergeRow],
  migrations: vectorMigrations,
  projections: { ledger: [memoryProjection, mergesProjection] },
  workers: [VectorWriter],
} satisfies Feature;
