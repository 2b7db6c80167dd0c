import { Refusal } from '#kernel';

/** A caller's own limit answers 429. A limit of the whole node answers 503, since another node may have room. */
const LIMITS = {
  token_rate: [
    'rate_limited',
    'This token is over its limit of requests a minute (ENGRAM_RATE_LIMIT). Send fewer, or use batches.',
  ],
  failed_logins: [
    'rate_limited',
    'This token is unknown or revoked, like too many others from this address. A valid token still works.',
  ],
  token_requests: ['rate_limited', 'This token has too many requests in flight. Send fewer at a time.'],
  node_requests: ['unavailable', 'The server has too many requests in flight.'],
  token_bodies: ['rate_limited', 'This token is sending too many bytes at once. Send fewer at a time.'],
  node_bodies: ['unavailable', 'The server is receiving too many bytes at once.'],
  principal_waits: ['rate_limited', 'You have too many open event streams and waiting inboxes. Close one.'],
  node_waits: ['unavailable', 'The server has too many open event streams and waiting inboxes.'],
  scrapes: ['unavailable', 'Too many scrapes are in flight.'],
} as const;

export type Limit = keyof typeof LIMITS;

export const LIMIT_NAMES = Object.keys(LIMITS) as Limit[];

export class LimitReached extends Refusal {
  constructor(
    readonly limit: Limit,
    retryAfterMs = 0,
  ) {
    const [code, detail] = LIMITS[limit];
    const retryAfterSeconds = Math.max(1, Math.ceil(retryAfterMs / 1000));
    super(code, `${detail} Retry in ${retryAfterSeconds} s.`, { retryAfterSeconds });
  }
}
