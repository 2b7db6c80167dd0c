import { insertRows, type Projection } from '#event-log';

/** Finds a credential's events without copying them. A commit has one author, and one row here however long it is. */
export const commitsProjection: Projection = {
  name: 'commits',
  version: 1,
  tables: `
    CREATE TABLE commits (
      credential text NOT NULL,
      recorded_at timestamptz NOT NULL,
      first_revision bigint NOT NULL,
      id text NOT NULL,
      size integer NOT NULL,
      PRIMARY KEY (credential, recorded_at, first_revision)
    )`,
  on: {},
  onEvery: (sql, events) =>
    insertRows(
      sql,
      'commits',
      events
        .filter(({ commit }) => commit.index === 0)
        .map(({ credential, recorded_at, revision, commit }) => ({
          credential,
          recorded_at,
          first_revision: revision,
          id: commit.id,
          size: commit.count,
        })),
    ),
};
