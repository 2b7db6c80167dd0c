import { termOf } from './terms.js';
import { MONTHS, TIME_WORDS } from './vocabulary.js';

/** A day, month or year that a query names. A part that is left out matches any. */
export interface Period {
  year?: number;
  /** From 0. */
  month?: number;
  day?: number;
}

const DAY = '(\\d{1,2})(?:st|nd|rd|th)?\\b';
const YEAR = '((?:19|20)\\d\\d)\\b';
const WRITTEN = new RegExp(
  `\\b(?:${DAY} (?:of )?)?(${MONTHS.join('|')})\\b(?: ${DAY})?(?:,? ?${YEAR})?`,
  'gi',
);
const NUMERIC = new RegExp(`\\b${YEAR}(?:-(\\d\\d)(?:-(\\d\\d))?)?`);
const DAY_MS = 86_400_000;
/** Things are often written down a few days after they happen. */
const DAYS_LATE = 3;

const numberOf = (digits?: string): number | undefined => (digits ? Number(digits) : undefined);

export const TIME_TERMS: readonly string[] = [...TIME_WORDS].map(termOf);

export const asksWhen = (text: string): boolean =>
  /^\W{0,3}(?:when|how long|(?:what|which) (?:year|month|week|date|day|time))\b/i.test(text);

export function periodIn(text: string): Period | undefined {
  for (const [, dayBefore, name, dayAfter, year] of text.matchAll(WRITTEN)) {
    const day = numberOf(dayBefore ?? dayAfter);
    const mayBeVerb = /^(?:[Mm]ay|march)$/.test(name) && !day && !year && !text.includes(`in ${name}`);
    if (!mayBeVerb) return { year: numberOf(year), month: MONTHS.indexOf(name.toLowerCase()), day };
  }
  const [, year, month, day] = NUMERIC.exec(text) ?? [];
  if (!year) return undefined;
  return { year: Number(year), month: month ? Number(month) - 1 : undefined, day: numberOf(day) };
}

export function isWithin({ year, month, day }: Period, timeMs: number): boolean {
  const time = new Date(timeMs);
  if (day === undefined || month === undefined) {
    return (
      (year ?? time.getUTCFullYear()) === time.getUTCFullYear() &&
      (month ?? time.getUTCMonth()) === time.getUTCMonth()
    );
  }
  const daysAfter = (timeMs - Date.UTC(year ?? time.getUTCFullYear(), month, day)) / DAY_MS;
  return daysAfter >= -1 && daysAfter < 1 + DAYS_LATE;
}
