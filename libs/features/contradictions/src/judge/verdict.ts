/** How sure it is that the newer statement replaces the older, from least to most. */
const VERDICTS = ['compatible', 'uncertain', 'borderline', 'confident'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** What comparing two statements can give. Only a text that states the older one's end is `confident`. */
export type Suspicion = Exclude<Verdict, 'confident'>;

export const strengthOf = (verdict: Verdict): number => VERDICTS.indexOf(verdict);

export const atMost = (limit: Verdict, verdict: Verdict): Verdict =>
  strengthOf(verdict) > strengthOf(limit) ? limit : verdict;
