import type { Feature } from '#verbs';
import { AddTurns, AddTurnsHandler } from './add-turns.js';
import { ScheduledConsolidation } from './consolidating/schedule.js';
import {
  Consolidate,
  ConsolidateHandler,
  GetConsolidation,
  GetConsolidationHandler,
} from './consolidating/verbs.js';
import { distilledTurnsProjection } from './distilled-turns.js';
import { Distiller } from './distilling/distiller.js';
import { RecentRecalls } from './distilling/recalled.js';
import { InferRecap, InferRecapHandler } from './inferring/infer-recap.js';
import { OptionalModel } from './model.js';
import { PinReply, PinReplyHandler } from './pin-reply.js';
import {
  GetPreferences,
  GetPreferencesHandler,
  preferencesProjection,
  UpdatePreferences,
  UpdatePreferencesHandler,
} from './preferences.js';

export { AddTurns, OptionalModel };
export type { TurnsAdded } from './add-turns.js';
export { withoutReasoning } from './model.js';
export type { PreferencesChanged } from './preferences.js';

export const conversationsFeature = {
  verbs: [AddTurns, PinReply, InferRecap, GetConsolidation, Consolidate, GetPreferences, UpdatePreferences],
  providers: [
    OptionalModel,
    RecentRecalls,
    Distiller,
    ScheduledConsolidation,
    AddTurnsHandler,
    PinReplyHandler,
    InferRecapHandler,
    GetConsolidationHandler,
    ConsolidateHandler,
    GetPreferencesHandler,
    UpdatePreferencesHandler,
  ],
  projections: { ledger: [distilledTurnsProjection, preferencesProjection] },
  workers: [ScheduledConsolidation],
} satisfies Feature;
