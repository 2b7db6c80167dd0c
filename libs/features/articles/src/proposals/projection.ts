import {
  about,
  each,
  inserting,
  subjectsOf,
  undoSetting,
  type NewEvent,
  type Projection,
  type Recorded,
  type Sql,
  type TextErased,
} from '#event-log';
import { unlessErased } from '../undoers.js';
import type { Parties, ProposalEvent } from './events.js';

type ProposalState = { status: string; result_id?: string };

const STATUS_AFTER: Record<string, string> = { 'proposal.made': 'pending', 'proposal.reopened': 'pending' };

/** What a suspect decided waits again for a lead, and what a suspect proposed is withdrawn. */
const undoProposals = undoSetting<
  NewEvent<string, Parties & { result_id?: string; was?: ProposalState }>,
  ProposalState
>({
  change: ({ type, data: { result_id, was } }) => ({
    before: was ?? { status: type === 'proposal.made' ? 'withdrawn' : 'pending' },
    after: { status: STATUS_AFTER[type] ?? type.slice('proposal.'.length), ...(result_id && { result_id }) },
  }),
  narrowest: (wanted, present) => (present.status === 'withdrawn' ? present : wanted),
  set: ({ status, result_id }, was, first, docket) => {
    const { project_id, decider_ids } = first.data;
    const type = status === 'pending' ? 'proposal.reopened' : `proposal.${status}`;
    const event = { type, ...about(first), data: { project_id, decider_ids, result_id, was } };
    // Its note can be erased while it is pending, and that must not keep it in the leads' inbox.
    return status === 'withdrawn' ? event : unlessErased(event, docket);
  },
});

const setStatus =
  (status: string) =>
  (sql: Sql, { subject, principal, recorded_at, data, text }: Recorded): Promise<unknown> => {
    const isDecision = status === 'approved' || status === 'rejected';
    const decision = isDecision
      ? { decided_by: principal, decided_at: recorded_at, ...data, ...(text as object) }
      : {};
    return sql.query(
      `UPDATE proposals SET status = $2, (decided_by, decided_at, result_id, reason) = (
         SELECT decided_by, decided_at, result_id, reason FROM jsonb_populate_record(NULL::proposals, $3::jsonb))
       WHERE id = $1`,
      [subject, status, JSON.stringify(decision)],
    );
  };

export const proposalsProjection: Projection<ProposalEvent, TextErased> = {
  name: 'proposals',
  version: 1,
  tables: `
    CREATE TABLE proposals (
      id text PRIMARY KEY,
      revision bigint NOT NULL,
      project_id text NOT NULL,
      proposer_id text NOT NULL,
      decider_ids text[] NOT NULL,
      article_id text NOT NULL,
      revises text,
      role text,
      note text,
      recorded_at timestamptz NOT NULL,
      status text NOT NULL,
      decided_by text,
      decided_at timestamptz,
      result_id text,
      reason text
    );
    CREATE INDEX ON proposals (project_id, revision);
    CREATE INDEX ON proposals (proposer_id, revision);
    CREATE INDEX ON proposals (article_id)`,
  on: {
    'proposal.made': inserting('proposals', ({ subject, revision, owner, recorded_at, data, text }) => ({
      id: subject,
      revision,
      proposer_id: owner,
      recorded_at,
      status: 'pending',
      ...data,
      ...text,
    })),
    'proposal.approved': each(setStatus('approved')),
    'proposal.rejected': each(setStatus('rejected')),
    'proposal.withdrawn': each(setStatus('withdrawn')),
    'proposal.reopened': each(setStatus('pending')),
    'text.erased': (sql, events) =>
      sql.query('UPDATE proposals SET note = NULL, reason = NULL WHERE id = ANY($1)', [subjectsOf(events)]),
  },
  undo: {
    'proposal.made': undoProposals,
    'proposal.approved': undoProposals,
    'proposal.rejected': undoProposals,
    'proposal.withdrawn': undoProposals,
    'proposal.reopened': undoProposals,
  },
};
