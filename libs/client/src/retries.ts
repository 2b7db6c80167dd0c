import { EngramError } from './errors.js';

const FIRST_BACKOFF_MS = 500;
const MAX_BACKOFF_MS = 8_000;
/** The window of the server's rate limit. */
const MAX_RETRY_AFTER_SECONDS = 60;
const TRANSIENT = ['unreachable', 'timeout', 'unavailable', 'rate_limited'];

export const isTransient = (error: unknown): error is EngramError =>
  error instanceof EngramError && TRANSIENT.includes(error.code);

/** How long to wait before another attempt, or undefined to give up. `jitter` is from 0 to 1. */
export function retryDelayMs(
  error: unknown,
  retried: number,
  retries: number,
  jitter: number,
): number | undefined {
  if (!isTransient(error) || retried >= retries) return undefined;
  const { retryAfterSeconds = 0 } = error;
  if (retryAfterSeconds > MAX_RETRY_AFTER_SECONDS) return undefined;
  const backoffMs = Math.min(FIRST_BACKOFF_MS * 2 ** retried, MAX_BACKOFF_MS);
  return Math.max(retryAfterSeconds * 1000, backoffMs / 2) + (jitter * backoffMs) / 2;
}

/** Ends early when the signal aborts. It uses no Node module, so that the client runs in a browser too. */
export function pause(delayMs: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
      resolve();
    };
    const timer = setTimeout(end, signal?.aborted ? 0 : delayMs);
    signal?.addEventListener('abort', end);
  });
}
