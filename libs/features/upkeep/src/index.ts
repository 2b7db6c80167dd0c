import type { Feature } from '#verbs';
import { CheckKnowledge, CheckKnowledgeHandler } from './check-knowledge.js';
import { FixKnowledge, FixKnowledgeHandler } from './fixing/fix-knowledge.js';
import { ListFixes, ListFixesHandler } from './fixing/fixes.js';
import { UndoFix, UndoFixHandler } from './fixing/undo-fix.js';
import { declaredAnchorsProjection, fixesProjection } from './projections.js';

export const upkeepFeature = {
  verbs: [CheckKnowledge, FixKnowledge, ListFixes, UndoFix],
  providers: [CheckKnowledgeHandler, FixKnowledgeHandler, ListFixesHandler, UndoFixHandler],
  projections: { ledger: [fixesProjection], usage: [declaredAnchorsProjection] },
} satisfies Feature;
