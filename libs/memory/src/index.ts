import type { Feature } from '#verbs';
import { CloseTask, CloseTaskHandler } from './placing/close-task.js';
import { LendToTask, LendToTaskHandler } from './placing/lend-to-task.js';
import { RescopeMemory, RescopeMemoryHandler } from './placing/rescope-memory.js';
import { memoryProjection } from './projection.js';
import { GetMemory, GetMemoryHandler } from './reading/get-memory.js';
import { ListMemories, ListMemoriesHandler } from './reading/list-memories.js';
import { RecallHandler } from './recalling/handler.js';
import { ReaderIndexes } from './recalling/reader-indexes.js';
import { Recall } from './recalling/verb.js';
import { RememberBatchHandler, RememberHandler } from './remember/handlers.js';
import { Remember, RememberBatch } from './remember/verbs.js';
import { GetStatus, GetStatusHandler } from './status.js';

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
    GetStatus,
  ],
  providers: [
    ReaderIndexes,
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
  projections: { ledger: [memoryProjection] },
} satisfies Feature;
