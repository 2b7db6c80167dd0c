import { invalidArgument, type Instant } from '#kernel';
import { Choice, ObjectList, parseInstant, Text } from '#verbs';

const ROLES = ['user', 'assistant'] as const;
export type Role = (typeof ROLES)[number];

export class Turn {
  @Choice(ROLES) role!: Role;
  @Text({ maxBytes: 1024 * 1024 }) content!: string;
  // Not a Time, which would convert it to UTC and lose the speaker's own day.
  @Text({ optional: true, about: "ISO 8601, with the speaker's own offset if known. Default now." })
  at?: string;
  @Text({ optional: true, about: "The speaker's name." }) name?: string;
}

export const Turns = (): PropertyDecorator => ObjectList(Turn, { minItems: 1, maxItems: 500 });

export function demandReadableTimes(turns: Turn[]): void {
  const index = turns.findIndex(({ at }) => at !== undefined && parseInstant(at) === undefined);
  if (index >= 0)
    throw invalidArgument(`turns[${index}].at must be an ISO 8601 time, such as 2026-03-01T09:30:00+09:00.`);
}

/** Never after now: a speaker's fast clock must not keep a memory from being recalled. */
export function saidAt({ at }: Pick<Turn, 'at'>, now: Instant): Instant {
  const instant = parseInstant(at) ?? now;
  return instant < now ? instant : now;
}

/** The date on the speaker's own calendar. */
export const daySaid = ({ at }: Pick<Turn, 'at'>, now: Instant): string => (at ?? now).slice(0, 10);
