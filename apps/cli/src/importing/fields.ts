import { z } from 'zod';
import type { Finding } from './items.js';

/** A larger count is read as milliseconds. As seconds this is the year 5138, and as milliseconds 1973. */
const MILLISECONDS_FROM = 1e11;
const DATE_CHARACTERS = 'YYYY-MM-DD'.length;
const TIME = 'must be an ISO 8601 time, such as 2026-03-01T09:30:00Z, or seconds since 1970';

const epoch = z
  .number()
  .min(1e8, TIME)
  .max(1e14, TIME)
  .transform((count) => new Date(count < MILLISECONDS_FROM ? count * 1000 : count).toISOString());

/** A time written as text. Its offset is kept, since the meaning of "yesterday" depends on it. */
const written = z
  .string()
  .transform((text) =>
    text
      .trim()
      .replace(' ', 'T')
      .replace(/ ?([+-]\d\d):?(\d\d)?$/, (zone: string, hours: string, minutes = '00', at: number) =>
        at > DATE_CHARACTERS ? `${hours}:${minutes}` : zone,
      )
      .replace(/(T\d\d:\d\d)(?=[Z+-])/, '$1:00'),
  )
  .pipe(z.union([z.iso.datetime({ offset: true, local: true }), z.iso.date()]));

export const time = z
  .preprocess(
    (value) => (value === '' || value === 0 ? null : value),
    z.union([epoch, written], TIME).nullish(),
  )
  .optional()
  .transform((value) => value ?? undefined);

export const id = z.union([z.string(), z.number().transform(String)], 'must be a string');

export const text = z.string().trim().min(1, 'is blank');

/** The first of zod's complaints. It names the field, and never quotes its value. */
export function problemOf({ issues: [{ path, message }] }: z.ZodError, within: PropertyKey[] = []): Finding {
  return { kind: 'problem', reason: `${z.core.toDotPath([...within, ...path])}: ${message}.` };
}

/** Validates one part of a record, so that a bad part does not spoil the others. */
export function readPart<Part>(
  schema: z.ZodType<Part>,
  value: unknown,
  path: PropertyKey[],
  read: (part: Part) => Finding[],
): Finding[] {
  const parsed = schema.safeParse(value);
  return parsed.success ? read(parsed.data) : [problemOf(parsed.error, path)];
}
