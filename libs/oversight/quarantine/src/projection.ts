import { Column, Entity, PrimaryColumn } from 'typeorm';
import { isReceipt } from '#audit';
import { defineReason, each, inserting, insertRows, type Projection } from '#event-log';
import { isRemembering } from '#memory';
import type { QuarantineEvent } from './events.js';
import type { Report } from './report.js';

@Entity('quarantines')
export class QuarantineRow {
  @PrimaryColumn('text') id!: string;
  @Column('bigint') revision!: number;
  /** The number of events in its commit. */
  @Column('integer') size!: number;
  @Column('text') token_id!: string;
  @Column('text') holder_id!: string;
  @Column('text', { array: true }) credentials!: string[];
  @Column('timestamptz') since!: Date | null;
  @Column('text') imposed_by!: string;
  @Column('text') imposed_with!: string;
  @Column('timestamptz') imposed_at!: Date;
  @Column('jsonb') report!: Report;
  @Column('text') undone_by!: string | null;
  @Column('timestamptz') undone_at!: Date | null;
  @Column('jsonb') undo_report!: Report | null;
}

const QUARANTINE_STAYS = defineReason(
  'quarantine_stays',
  'The memories that it retired are back. Undo it to give back grants and tokens too.',
);

/** Besides the quarantines, it indexes the ledger by subject, and the system's events by the credentials that caused them. */
export const quarantineProjection: Projection<QuarantineEvent> = {
  name: 'quarantines',
  version: 1,
  tables: `
    CREATE TABLE quarantines (
      id text PRIMARY KEY,
      revision bigint NOT NULL,
      size integer NOT NULL,
      token_id text NOT NULL,
      holder_id text NOT NULL,
      credentials text[] NOT NULL,
      since timestamptz,
      imposed_by text NOT NULL,
      imposed_with text NOT NULL,
      imposed_at timestamptz NOT NULL,
      report jsonb NOT NULL,
      undone_by text,
      undone_at timestamptz,
      undo_report jsonb
    );
    CREATE TABLE subject_events (subject text NOT NULL, revision bigint NOT NULL, PRIMARY KEY (subject, revision));
    CREATE TABLE caused_events (
      credential text NOT NULL,
      recorded_at timestamptz NOT NULL,
      revision bigint NOT NULL,
      PRIMARY KEY (credential, recorded_at, revision)
    )`,
  on: {
    'quarantine.imposed': inserting(
      'quarantines',
      ({ subject, revision, commit, owner, principal, credential, recorded_at, data }) => ({
        id: subject,
        revision,
        size: commit.count,
        holder_id: owner,
        imposed_by: principal,
        imposed_with: credential,
        imposed_at: recorded_at,
        ...data,
      }),
    ),
    'quarantine.undone': each((sql, { subject, principal, recorded_at, data }) =>
      sql.query(
        'UPDATE quarantines SET undone_by = $2, undone_at = $3, undo_report = $4::jsonb WHERE id = $1',
        [subject, principal, recorded_at, JSON.stringify(data.report)],
      ),
    ),
  },
  onEvery: async (sql, events) => {
    // The two commonest types need no index: a memory's row points at its first event, and a receipt concerns nothing else.
    const indexed = events.filter((event) => !isRemembering(event) && !isReceipt(event));
    await insertRows(
      sql,
      'subject_events',
      indexed.map(({ subject, revision }) => ({ subject, revision })),
    );
    await insertRows(
      sql,
      'caused_events',
      events.flatMap(({ causation, recorded_at, revision }) =>
        [...new Set(causation.credentials)].map((credential) => ({ credential, recorded_at, revision })),
      ),
    );
  },
  undo: {
    'quarantine.imposed': QUARANTINE_STAYS,
    'quarantine.undone': 'record',
  },
};
