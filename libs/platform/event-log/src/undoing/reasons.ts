const COMMON = {
  later_work: 'Another credential has since acted on the same thing, and its work stands.',
  would_widen: 'Reversing it would widen access. Grant it again if it is wanted.',
  irreversible: 'Erased text cannot be brought back.',
  erased: 'What it concerns has since been erased.',
  needs_administrator: 'Only an administrator can reverse it.',
  record: 'It is only a record. What came with it is listed by itself.',
  no_effect: 'It has no effect left to reverse.',
};

/** Why an event's effect is left in place: a reason that any feature may give, or one from `defineReason`. */
export type Reason = keyof typeof COMMON | (string & { readonly isDefined: true });

/** The names in the order in which the API has published them. `defineReason` adds a new one at the end. */
export const REASON_NAMES =
  `later_work would_widen irreversible erased duplicate key_taken intent_closed note_stays
  signed acknowledged final still_revoked own_account needs_administrator project_stays stays_resolved
  quarantine_stays record no_effect`.split(/\s+/);

const details = new Map(Object.entries(COMMON));

/** Declares a reason of one feature. `detail` tells the reader of a report why, and what to do about it. */
export function defineReason(name: string, detail: string): Reason {
  if (details.has(name)) throw new Error(`The reason ${name} is defined twice.`);
  details.set(name, detail);
  if (!REASON_NAMES.includes(name)) REASON_NAMES.push(name);
  return name as Reason;
}

export const detailOf = (reason: Reason): string | undefined => details.get(reason);
