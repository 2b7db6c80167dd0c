import { Flag, Nested, Text, TextList, Time, Whole } from '#verbs';
import type { QuarantineRow } from './projection.js';
import { LISTED, Report } from './report.js';

export class Quarantine extends Report {
  @Text({ optional: true, about: 'A dry run has none.' }) quarantine_id?: string;
  @Flag({ optional: true }) dry_run?: boolean;
  @Text() token_id!: string;
  @Text({ about: "The token's principal." }) user_id!: string;
  @Time({ optional: true }) since?: string;
  @TextList({
    about: `The token and those that were followed from it, at most ${LISTED}. None works afterwards.`,
  })
  token_ids!: string[];
  @Whole() token_count!: number;
  @Text({ optional: true }) imposed_by?: string;
  @Time({ optional: true }) imposed_at?: string;
  @Text({ optional: true }) undone_by?: string;
  @Time({ optional: true }) undone_at?: string;
  @Nested(Report, { optional: true, about: 'What undoing it reversed and kept.' }) undo?: Report;
}

export const tokensView = (credentials: string[]): Pick<Quarantine, 'token_ids' | 'token_count'> => ({
  token_ids: credentials.slice(0, LISTED),
  token_count: credentials.length,
});

export const quarantineView = (row: QuarantineRow): Quarantine => ({
  quarantine_id: row.id,
  token_id: row.token_id,
  user_id: row.holder_id,
  since: row.since?.toISOString(),
  ...tokensView(row.credentials),
  imposed_by: row.imposed_by,
  imposed_at: row.imposed_at.toISOString(),
  ...row.report,
  undone_by: row.undone_by ?? undefined,
  undone_at: row.undone_at?.toISOString(),
  undo: row.undo_report ?? undefined,
});
