import type { Feature } from '#verbs';
import { DiffMemories, DiffMemoriesHandler } from './diff.js';
import { ReadLog, ReadLogHandler } from './read-log.js';
import { GetRebuild, GetRebuildHandler, Rebuild, RebuildHandler, Rebuilds } from './rebuild.js';

export const replayFeature = {
  verbs: [ReadLog, DiffMemories, Rebuild, GetRebuild],
  providers: [Rebuilds, ReadLogHandler, DiffMemoriesHandler, RebuildHandler, GetRebuildHandler],
  workers: [Rebuilds],
} satisfies Feature;

export { checked, countOf, emptyHeads, type Progress } from './backup/check.js';
export { fromLines, toLines } from './backup/lines.js';
export { backupRecords, type BackupRecord, type Revisions, type Storage } from './backup/records.js';
export { restore } from './backup/restore.js';
export { Past, type Source } from './past.js';
export { parsePoint } from './points.js';
export { PastAuthenticator, PastDispatcher, PastGrants, Unrecorded } from './read-only.js';
