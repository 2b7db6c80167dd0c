/**
 * SQL for the first revision of the commit that wrote a row, which has its event's `credential`, `recorded_at` and
 * `revision`.
 */
export const commitStartOf = (alias: string): string => `(
  SELECT max(first_revision) FROM commits c
  WHERE c.credential = ${alias}.credential AND c.recorded_at = ${alias}.recorded_at AND first_revision <= ${alias}.revision)`;
