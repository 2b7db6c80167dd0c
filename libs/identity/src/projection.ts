import { each, insertRows, type Projection } from '#event-log';
import type { IdentityEvent } from './events.js';

export const identityProjection: Projection<IdentityEvent> = {
  name: 'identity',
  version: 1,
  tables: `
    CREATE TABLE principals (
      id text PRIMARY KEY,
      revision bigint NOT NULL,
      kind text NOT NULL,
      name text NOT NULL,
      email text,
      description text,
      roles text[] NOT NULL,
      owner_ids text[] NOT NULL
    );
    CREATE UNIQUE INDEX ON principals (lower(email));
    CREATE TABLE tokens (
      id text PRIMARY KEY,
      revision bigint NOT NULL,
      principal_id text NOT NULL,
      hash text NOT NULL UNIQUE,
      name text NOT NULL,
      role text NOT NULL,
      read_only boolean NOT NULL,
      default_project_id text,
      issued_by text NOT NULL,
      issued_with text NOT NULL,
      issued_at timestamptz NOT NULL,
      expires_at timestamptz,
      revoked_at timestamptz
    );
    CREATE INDEX ON tokens (principal_id, revision)`,
  on: {
    'principal.created': (sql, events) =>
      insertRows(
        sql,
        'principals',
        events.map(({ subject, revision, data, text }) => ({ id: subject, revision, ...data, ...text })),
      ),
    'token.issued': (sql, events) =>
      insertRows(
        sql,
        'tokens',
        events.map((event) => ({
          id: event.subject,
          revision: event.revision,
          principal_id: event.owner,
          ...event.data,
          ...event.text,
          issued_by: event.principal,
          issued_with: event.credential,
          issued_at: event.recorded_at,
        })),
      ),
    'token.revoked': each((sql, event) =>
      sql.query('UPDATE tokens SET revoked_at = $2 WHERE id = $1', [event.subject, event.recorded_at]),
    ),
  },
};
