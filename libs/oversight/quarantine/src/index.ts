import { GrantsAndKeys } from '#identity';
import type { Feature } from '#verbs';
import { Evidence } from './evidence.js';
import { StoredGrantsAndKeys } from './grants-and-keys.js';
import { quarantineProjection, QuarantineRow } from './projection.js';
import { QuarantineToken, QuarantineTokenHandler } from './quarantine-token.js';
import {
  GetQuarantine,
  GetQuarantineHandler,
  ListQuarantines,
  ListQuarantinesHandler,
} from './read-quarantines.js';
import { UndoQuarantine, UndoQuarantineHandler } from './undo-quarantine.js';

export { TREATMENTS } from './undoing/treatments.js';

export const quarantineFeature = {
  verbs: [QuarantineToken, UndoQuarantine, ListQuarantines, GetQuarantine],
  providers: [
    Evidence,
    { provide: GrantsAndKeys, useClass: StoredGrantsAndKeys },
    QuarantineTokenHandler,
    UndoQuarantineHandler,
    ListQuarantinesHandler,
    GetQuarantineHandler,
  ],
  entities: [QuarantineRow],
  projections: { ledger: [quarantineProjection] },
} satisfies Feature;
