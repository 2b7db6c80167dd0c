import { inserting, type Projection, type TextErased } from '#event-log';
import type { MemoriesRead } from './events.js';

export const readsProjection: Projection<MemoriesRead, TextErased> = {
  name: 'reads',
  version: 1,
  tables: `
    CREATE TABLE reads (
      id text PRIMARY KEY,
      revision bigint NOT NULL,
      reader_id text NOT NULL,
      credential text NOT NULL,
      verb text NOT NULL,
      read_at timestamptz NOT NULL,
      ledger_revision bigint NOT NULL,
      memory_ids text[] NOT NULL,
      scores double precision[],
      situation jsonb,
      cut jsonb,
      asked jsonb
    );
    CREATE INDEX ON reads (credential, revision);
    CREATE INDEX ON reads (reader_id, revision) WHERE asked IS NOT NULL`,
  on: {
    'memories.read': inserting(
      'reads',
      ({ subject, revision, owner, credential, causation, data, text }) => ({
        id: subject,
        revision,
        reader_id: owner,
        credential,
        verb: causation.verb,
        ...data,
        asked: text,
      }),
    ),
    'text.erased': (sql, events) =>
      sql.query('UPDATE reads SET asked = NULL WHERE id = ANY($1)', [events.map(({ subject }) => subject)]),
  },
  undo: {
    'memories.read': 'record',
  },
};
