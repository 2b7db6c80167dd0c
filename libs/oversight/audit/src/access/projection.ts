import { inserting, type Listener, type NewEvent } from '#event-log';

/** What can change about a grant or a principal, and bears on who sees a memory. */
export interface AccessFacts {
  memory_id?: string;
  revoked?: boolean;
  grantee?: boolean;
  disabled?: boolean;
}

type Change = NewEvent<
  | 'grant.created'
  | 'grant.carried'
  | 'grant.revoked'
  | 'grant.reinstated'
  | 'principal.created'
  | 'principal.changed',
  AccessFacts
>;

const keep = (factsOf: (data: AccessFacts) => AccessFacts) =>
  inserting<Change>('access_changes', ({ subject, revision, recorded_at, data }) => ({
    subject,
    revision,
    recorded_at,
    facts: factsOf(data),
  }));

const keepCoverage = keep(({ memory_id }) => ({ memory_id }));
const keepSettings = keep(({ grantee, disabled }) => ({ grantee, disabled }));

/** `grants` and `principals` hold the present only. Merging a subject's rows in order gives its state at any time. */
export const accessProjection: Listener<Change> = {
  name: 'access',
  version: 1,
  tables: `
    CREATE TABLE access_changes (
      subject text NOT NULL,
      revision bigint NOT NULL,
      recorded_at timestamptz NOT NULL,
      facts jsonb NOT NULL,
      PRIMARY KEY (subject, revision)
    )`,
  on: {
    'grant.created': keepCoverage,
    'grant.carried': keepCoverage,
    'grant.revoked': keep(() => ({ revoked: true })),
    'grant.reinstated': keep(() => ({ revoked: false })),
    'principal.created': keepSettings,
    'principal.changed': keepSettings,
  },
};
