import type { Feature } from '#verbs';
import { ExportArticles, ExportArticlesHandler } from './articles/export-articles.js';
import { ImportArticles, ImportArticlesHandler } from './articles/import-articles.js';
import { ExportMemberships, ExportMembershipsHandler } from './export-memberships.js';
import { ExportMemories, ExportMemoriesHandler } from './export-memories.js';
import { ImportMemories, ImportMemoriesHandler } from './import-memories.js';

export const transferFeature = {
  verbs: [ExportMemories, ImportMemories, ExportArticles, ImportArticles, ExportMemberships],
  providers: [
    ExportMemoriesHandler,
    ImportMemoriesHandler,
    ExportArticlesHandler,
    ImportArticlesHandler,
    ExportMembershipsHandler,
  ],
} satisfies Feature;
