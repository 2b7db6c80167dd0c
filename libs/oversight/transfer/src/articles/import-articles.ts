import { invalidArgument } from '#kernel';
import { Situations } from '#memory';
import { defineCommand, Flag, Handles, WriteArgs, Writer, type Call } from '#verbs';
import { Imported, MAX_RECORDS, Records, takeIn } from '../intake.js';
import { revisionImporter } from './importer.js';
import { ExportedRevision } from './record.js';

export class ImportArticlesArgs extends WriteArgs {
  @Records(ExportedRevision, 'Records of export_articles, in their order.', false)
  revisions!: ExportedRevision[];
  @Flag({ optional: true, about: 'Answers, and writes nothing.' }) dry_run?: boolean;
}

export const ImportArticles = defineCommand({
  name: 'import_articles',
  route: 'POST /v1/import/articles',
  title: 'Import articles',
  description:
    `Restores up to ${MAX_RECORDS} exported revisions, as private articles. A bad record is reported and the ` +
    'rest go in. What you have, or have erased, is not added again.',
  authority: 'write',
  args: ImportArticlesArgs,
  answer: Imported,
});

@Handles(ImportArticles)
export class ImportArticlesHandler {
  constructor(
    private readonly writer: Writer,
    private readonly situations: Situations,
  ) {}

  execute(call: Call<ImportArticlesArgs>): Promise<Imported> {
    const { revisions, dry_run } = call.args;
    if (!Array.isArray(revisions)) throw invalidArgument('Pass revisions, as a list.');
    return takeIn(this.writer, call, revisionImporter(this.situations, dry_run), revisions);
  }
}
