import type { Sql } from '#event-log';

/** The port through which contradictions learn how memories came to be written, which the layer above keeps track of. */
export abstract class WriteHistory {
  /**
   * SQL for the revision at which the commit that wrote a row began. `alias` names a row with the `credential`,
   * `recorded_at` and `revision` of an event.
   */
  abstract commitStartOf(alias: string): string;

  /** Those of these memories whose writing a quarantine has undone. */
  abstract quarantinedAmong(sql: Sql, memoryIds: string[]): Promise<Set<string>>;
}
