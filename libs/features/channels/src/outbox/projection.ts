import type { ProposalMade } from '#articles';
import { defineReason, inserting, type Listener, type NewEvent, type Projection } from '#event-log';
import type { RecapCreated } from '#review';
import type { GrantCreated } from '#sharing';
import type { Notice } from './decisions.js';

type Concern = Pick<Notice, 'kind' | 'recipient_id'> & { project_id?: string };

/**
 * Adds a notice to the outbox for each recipient. One with no project is left out, since there is no channel to post
 * it in.
 */
const announce = <Event extends NewEvent>(concernsOf: (event: Event) => Concern[]) =>
  inserting<Event>('outbox', (event) => {
    const { id, revision, subject, recorded_at } = event;
    return concernsOf(event)
      .filter(({ project_id }) => project_id)
      .map((concern, position) => {
        const noticeId = position === 0 ? id : `${id}:${position}`;
        return { id: noticeId, revision, position, subject, recorded_at, ...concern };
      });
  });

export const outboxProjection: Listener<RecapCreated | GrantCreated | ProposalMade> = {
  name: 'outbox',
  version: 1,
  tables: `
    CREATE TABLE outbox (
      id text PRIMARY KEY,
      revision bigint NOT NULL,
      position integer NOT NULL,
      kind text NOT NULL,
      subject text NOT NULL,
      recipient_id text NOT NULL,
      project_id text NOT NULL,
      recorded_at timestamptz NOT NULL
    );
    CREATE INDEX ON outbox (recorded_at)`,
  on: {
    'recap.created': announce(({ data: { kind, receiver_id, project_id } }) =>
      kind === 'hand_off' ? [{ kind, recipient_id: receiver_id, project_id }] : [],
    ),
    // A mention wakes an agent, and grant-backs, one for each accepted item, ask nothing of it.
    'grant.created': announce(({ data }) => {
      const project_id = data.bound_project_id ?? data.project_id ?? data.memory_project_id;
      return data.origin === 'share' ? [{ kind: 'share', recipient_id: data.grantee_id, project_id }] : [];
    }),
    'proposal.made': announce(({ owner, data: { decider_ids, project_id } }) =>
      decider_ids
        .filter((id) => id !== owner)
        .map((recipient_id) => ({ kind: 'proposal', recipient_id, project_id })),
    ),
  },
};

/** The subject is the announcement. */
export type Acknowledged = NewEvent<'outbox.acknowledged'>;

const ACKNOWLEDGED = defineReason(
  'acknowledged',
  'The announcement is not posted again. What it announced still waits for its recipient.',
);

export const acknowledgementsProjection: Projection<Acknowledged> = {
  name: 'acknowledgements',
  version: 1,
  tables: 'CREATE TABLE outbox_acknowledgements (id text PRIMARY KEY)',
  on: {
    'outbox.acknowledged': inserting('outbox_acknowledgements', ({ subject }) => ({ id: subject })),
  },
  undo: {
    'outbox.acknowledged': ACKNOWLEDGED,
  },
};
