import { inserting, type Handler, type Listener, type NewEvent } from '#event-log';
import type { GrantCreated, GrantReinstated, GrantRevoked } from '#sharing';
import type {
  ItemAccepted,
  ItemRejected,
  ItemReopened,
  ItemWithdrawn,
  RecapCreated,
} from '../recaps/events.js';

type OfGrant = GrantCreated | GrantRevoked | GrantReinstated;
type OfItem = ItemAccepted | ItemRejected | ItemWithdrawn | ItemReopened;
type OfProposal = NewEvent<
  `proposal.${'made' | 'approved' | 'rejected' | 'withdrawn' | 'reopened'}`,
  { decider_ids: string[] }
>;
type Announced = OfGrant | RecapCreated | OfItem | OfProposal;

/** The ids of what an announcement is about. It never carries text. */
export interface Pointers {
  grant_id?: string;
  recap_id?: string;
  memory_id?: string;
  proposal_id?: string;
}

/** Each event is announced to its owner and to the other parties. */
const announce = <Event extends NewEvent>(
  describe: (event: Event) => [others: string | string[], Pointers],
): Handler<Event> =>
  inserting<Event>('announcements', (event) => {
    const [others, pointers] = describe(event);
    const { id, revision, type, principal, recorded_at } = event;
    const announcement = { revision, id, type, principal, recorded_at, pointers };
    return [...new Set([event.owner, others].flat())].map((recipient_id) => ({
      recipient_id,
      ...announcement,
    }));
  });

const ofGrant = announce<OfGrant>(({ subject, data }) => [data.grantee_id, { grant_id: subject }]);

const ofItem = announce<OfItem>(({ subject, data }) => [
  data.receiver_id,
  { recap_id: data.recap_id, memory_id: subject },
]);

const ofProposal = announce<OfProposal>(({ subject, data }) => [data.decider_ids, { proposal_id: subject }]);

export const announcementsProjection: Listener<Announced> = {
  name: 'announcements',
  version: 1,
  tables: `
    CREATE TABLE announcements (
      recipient_id text NOT NULL,
      revision bigint NOT NULL,
      id text NOT NULL,
      type text NOT NULL,
      principal text NOT NULL,
      recorded_at timestamptz NOT NULL,
      pointers jsonb NOT NULL,
      PRIMARY KEY (recipient_id, revision)
    );
    CREATE INDEX ON announcements (id)`,
  on: {
    'grant.created': ofGrant,
    'grant.revoked': ofGrant,
    'grant.reinstated': ofGrant,
    'recap.created': announce(({ subject, data }) => [data.receiver_id, { recap_id: subject }]),
    'recap.item_accepted': ofItem,
    'recap.item_rejected': ofItem,
    'recap.item_withdrawn': ofItem,
    'recap.item_reopened': ofItem,
    'proposal.made': ofProposal,
    'proposal.approved': ofProposal,
    'proposal.rejected': ofProposal,
    'proposal.withdrawn': ofProposal,
    'proposal.reopened': ofProposal,
  },
};
