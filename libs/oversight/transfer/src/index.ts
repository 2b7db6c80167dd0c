import type { Feature } from '#verbs';
import { ExportArticles } from './articles/export-articles.js';
import { ImportArticles } from './articles/import-articles.js';
import { ExportMemberships } from './export-memberships.js';
import { ExportMemories } from './export-memories.js';
import { ImportMemories } from './import-memories.js';

export const transferFeature = {
  verbs: [ExportMemories, ImportMemories, ExportArticles, ImportArticles, ExportMemberships],
} satisfies Feature;
