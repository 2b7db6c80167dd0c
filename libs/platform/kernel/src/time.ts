/** A time as `Date.toISOString` writes it, within the years 1 to 9999, so that `<` compares two of them. */
export type Instant = string;

export const currentInstant = (): Instant => new Date().toISOString();

export const later = (a: Instant, b: Instant): Instant => (a > b ? a : b);
