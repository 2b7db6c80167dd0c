import { getEventHash, verifyEvent, type NostrEvent } from 'nostr-tools/pure';

export type SignedEvent = NostrEvent;

export type Verdict = { event: SignedEvent } | { reason: string };

const MAX_KIND = 65_535;
/** The last second of the year 9999, beyond which times no longer compare as text. */
const MAX_CREATED_AT = 253_402_300_799;
const MAX_CONTENT_BYTES = 64 * 1024;
const MAX_TAG_STRINGS = 20_000;
const MAX_TAG_BYTES = 256 * 1024;

const isHex = (value: unknown, digits: number): value is string =>
  typeof value === 'string' && value.length === digits && /^[0-9a-f]+$/.test(value);

const isWhole = (value: unknown, max: number): value is number =>
  typeof value === 'number' && Number.isInteger(value) && value >= 0 && value <= max && !Object.is(value, -0);

/** PostgreSQL can store neither a NUL nor half a character. */
const isText = (value: unknown): value is string =>
  typeof value === 'string' && !value.includes('\0') && value.isWellFormed();

/** A copy of the tags, or what is wrong with them. */
function copyOfTags(tags: unknown): string[][] | string {
  const malformed = 'tags must be lists of strings that start with a name, with no NUL or lone surrogate.';
  if (!Array.isArray(tags)) return malformed;
  const copy: string[][] = [];
  let strings = 0;
  let bytes = 0;
  for (const tag of tags as unknown[]) {
    if (!Array.isArray(tag)) return malformed;
    strings += tag.length;
    if (strings > MAX_TAG_STRINGS) return `tags are over the limit of ${MAX_TAG_STRINGS} strings.`;
    const parts = Array.from<unknown>(tag);
    if (!parts.every(isText) || !parts[0]) return malformed;
    bytes += Buffer.byteLength(parts.join(''));
    if (bytes > MAX_TAG_BYTES) return `tags are over the limit of ${MAX_TAG_BYTES} bytes.`;
    copy.push(parts);
  }
  return copy;
}

/** A fresh object, since `verifyEvent` believes a verdict that it finds cached on its argument. */
function wellFormed(raw: unknown): SignedEvent | string {
  if (typeof raw !== 'object' || raw === null || Array.isArray(raw)) return 'An event must be a JSON object.';
  const { id, pubkey, created_at, kind, tags: rawTags, content, sig } = raw as Record<string, unknown>;
  if (!isHex(id, 64)) return 'id must be 64 lower-case hex digits.';
  if (!isHex(pubkey, 64)) return 'pubkey must be 64 lower-case hex digits.';
  if (!isHex(sig, 128)) return 'sig must be 128 lower-case hex digits.';
  if (!isWhole(kind, MAX_KIND)) return `kind must be a whole number from 0 to ${MAX_KIND}.`;
  if (!isWhole(created_at, MAX_CREATED_AT)) return 'created_at must be whole seconds, from 1970 to 9999.';
  if (!isText(content)) return 'content must be a string with no NUL or lone surrogate.';
  if (Buffer.byteLength(content) > MAX_CONTENT_BYTES)
    return `content is over the limit of ${MAX_CONTENT_BYTES} bytes.`;
  const tags = copyOfTags(rawTags);
  return typeof tags === 'string' ? tags : { id, pubkey, created_at, kind, tags, content, sig };
}

/** The seven signed fields of a Nostr event, or a reason that quotes none of it. It takes milliseconds. */
export function verifiedEvent(raw: unknown): Verdict {
  const event = wellFormed(raw);
  if (typeof event === 'string') return { reason: event };
  if (getEventHash(event) !== event.id) return { reason: 'id is not the hash of the event: it was altered.' };
  // The verdict is cached on a copy, so that it cannot travel on with the event.
  return verifyEvent({ ...event })
    ? { event }
    : { reason: 'sig is not a signature of this event by pubkey.' };
}
