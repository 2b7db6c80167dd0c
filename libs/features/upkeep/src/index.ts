import type { Feature } from '#verbs';
import { CheckKnowledge } from './check-knowledge.js';
import { FixKnowledge } from './fixing/fix-knowledge.js';
import { ListFixes } from './fixing/fixes.js';
import { UndoFix } from './fixing/undo-fix.js';
import { declaredAnchorsProjection, fixesProjection } from './projections.js';

export const upkeepFeature = {
  verbs: [CheckKnowledge, FixKnowledge, ListFixes, UndoFix],
  projections: { ledger: [fixesProjection], usage: [declaredAnchorsProjection] },
} satisfies Feature;
