import { each, insertRows, type Projection, type TextErased } from '#event-log';
import type { MergeEvent } from './events.js';
import { undoMerges } from './undoers.js';

export const mergesProjection: Projection<MergeEvent, TextErased> = {
  name: 'merges',
  version: 1,
  tables: `
    CREATE TABLE entity_merges (
      id text PRIMARY KEY,
      revision bigint NOT NULL,
      owner_id text NOT NULL,
      entity jsonb NOT NULL,
      target jsonb NOT NULL,
      undone boolean NOT NULL
    );
    CREATE INDEX ON entity_merges (owner_id)`,
  on: {
    'text.erased': each((sql, { subject }) =>
      sql.query('DELETE FROM entity_merges WHERE id = $1', [subject]),
    ),
    'entities.merged': (sql, events) =>
      insertRows(
        sql,
        'entity_merges',
        events.flatMap(({ subject, revision, owner, text }) =>
          text
            ? [
                {
                  id: subject,
                  revision,
                  owner_id: owner,
                  entity: text.entity,
                  target: text.into,
                  undone: false,
                },
              ]
            : [],
        ),
      ),
    'entities.merge_restored': each((sql, { subject }) =>
      sql.query('UPDATE entity_merges SET undone = false WHERE id = $1', [subject]),
    ),
    'entities.merge_undone': each((sql, { subject }) =>
      sql.query('UPDATE entity_merges SET undone = true WHERE id = $1', [subject]),
    ),
  },
  undo: {
    'entities.merged': undoMerges,
    'entities.merge_undone': undoMerges,
    'entities.merge_restored': undoMerges,
  },
};
