import { asInstant, each, inserting, type Projection } from '#event-log';
import type { SharingEvent } from './events.js';
import { undoCarries, undoGrants, undoSwitch } from './undoers.js';

export const sharingProjection: Projection<SharingEvent> = {
  name: 'sharing',
  version: 1,
  tables: `
    CREATE TABLE grants (
      id text PRIMARY KEY,
      revision bigint NOT NULL,
      grantor_id text NOT NULL,
      grantee_id text NOT NULL,
      origin text NOT NULL,
      memory_id text,
      memory_project_id text,
      earlier_memory_ids text[],
      context_id text,
      project_id text,
      bound_project_id text,
      bound_context_id text,
      within_project_ids text[],
      recorded_at timestamptz NOT NULL,
      expires_at timestamptz,
      revoked_at timestamptz,
      revoked_by text,
      left_project_id text,
      quarantined boolean,
      lapses jsonb
    );
    CREATE INDEX ON grants (grantor_id, revision);
    CREATE INDEX ON grants (grantee_id, revision);
    CREATE INDEX ON grants (memory_id);
    CREATE TABLE sharing_switches (revision bigint PRIMARY KEY, recorded_at timestamptz NOT NULL, is_on boolean NOT NULL)`,
  on: {
    'grant.created': inserting('grants', ({ subject, revision, owner, recorded_at, data }) => ({
      id: subject,
      revision,
      grantor_id: owner,
      recorded_at,
      ...data,
    })),
    'grant.revoked': each((sql, { subject, recorded_at, principal, causation, data }) =>
      sql.query(
        `UPDATE grants SET revoked_at = coalesce(revoked_at, $2), revoked_by = $3, quarantined = $4, left_project_id = $5
         WHERE id = $1`,
        [subject, recorded_at, principal, causation.reverses !== undefined, data.left_project_id ?? null],
      ),
    ),
    'grant.reinstated': each((sql, { subject, recorded_at }) =>
      sql.query(
        `UPDATE grants SET revoked_at = NULL, revoked_by = NULL, quarantined = NULL, left_project_id = NULL,
           lapses = coalesce(lapses, '[]') || jsonb_build_object(
             'from', ${asInstant('revoked_at')}, 'to', $2::text)
         WHERE id = $1`,
        [subject, recorded_at],
      ),
    ),
    'grant.carried': each((sql, { subject, data }) =>
      sql.query(
        'UPDATE grants SET memory_id = $2, earlier_memory_ids = array_append(earlier_memory_ids, $3::text) WHERE id = $1',
        [subject, data.memory_id, data.was],
      ),
    ),
    'sharing.switched': inserting('sharing_switches', ({ revision, recorded_at, data }) => ({
      revision,
      recorded_at,
      is_on: data.on,
    })),
  },
  undo: {
    'grant.created': undoGrants,
    'grant.revoked': undoGrants,
    'grant.reinstated': undoGrants,
    'grant.carried': undoCarries,
    'sharing.switched': undoSwitch,
  },
};
