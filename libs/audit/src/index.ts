import type { Feature } from '#verbs';
import { AuditReads, AuditReadsHandler } from './audit-reads.js';
import { AuditWrites, AuditWritesHandler } from './audit-writes.js';
import { commitsProjection } from './commits-projection.js';
import { VerifyLog, VerifyLogHandler } from './verify-log.js';

export const auditFeature = {
  verbs: [AuditWrites, AuditReads, VerifyLog],
  providers: [AuditWritesHandler, AuditReadsHandler, VerifyLogHandler],
  projections: { ledger: [commitsProjection] },
} satisfies Feature;
