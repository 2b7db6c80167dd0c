import { insertRows, type Projection } from '#event-log';
import type { ProjectEvent } from './events.js';

export const projectsProjection: Projection<ProjectEvent> = {
  name: 'projects',
  version: 1,
  tables: `
    CREATE TABLE projects (
      id text PRIMARY KEY,
      revision bigint NOT NULL,
      owner_id text NOT NULL,
      parent_id text,
      name text NOT NULL,
      repositories text[] NOT NULL,
      implicit boolean NOT NULL
    );
    CREATE INDEX ON projects (owner_id)`,
  on: {
    'project.created': (sql, events) =>
      insertRows(
        sql,
        'projects',
        events.map(({ subject, revision, owner, data, text }) => ({
          id: subject,
          revision,
          owner_id: owner,
          ...data,
          ...text,
        })),
      ),
  },
};
