const DAY_MS = 86_400_000;
const FADE_HALF_LIFE_DAYS = 90;
/** What is left of a memory's weight after any length of disuse. */
const FADE_FLOOR = 0.8;
/** The most that use can add. It is small because being returned counts as use, so the bonus feeds itself. */
const MAX_USE_BONUS = 0.25;
const USES_FOR_HALF_THE_BONUS = 4;

/** A factor on a memory's rank. Disuse is counted in whole days, so that repeating a query repeats its answer. */
export function strengthOf(recallCount: number, lastTouchedMs: number, nowMs: number): number {
  const idleDays = Math.max(0, Math.floor((nowMs - lastTouchedMs) / DAY_MS));
  const bonus = (MAX_USE_BONUS * recallCount) / (recallCount + USES_FOR_HALF_THE_BONUS);
  return FADE_FLOOR + (1 + bonus - FADE_FLOOR) * 0.5 ** (idleDays / FADE_HALF_LIFE_DAYS);
}
