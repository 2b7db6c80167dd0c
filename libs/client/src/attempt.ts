import { timedOut } from './errors.js';

/** Timers overflow beyond this, and then fire at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** One request's life, which the caller's signal or a time-out can cut short. */
export class Attempt {
  private readonly controller = new AbortController();
  private readonly cancel = (): void => this.controller.abort(this.callerSignal?.reason);
  readonly signal: AbortSignal = this.controller.signal;

  constructor(
    private readonly url: string,
    private readonly callerSignal?: AbortSignal,
  ) {
    callerSignal?.throwIfAborted();
    callerSignal?.addEventListener('abort', this.cancel);
  }

  /** Aborts `signal` if `work` takes too long. That ends `work` only if it was given the signal. */
  async within<Result>(timeoutMs: number, work: Promise<Result>): Promise<Result> {
    const expire = (): void => this.controller.abort(timedOut(this.url, timeoutMs));
    const timer = setTimeout(expire, Math.min(timeoutMs, MAX_TIMER_MS));
    try {
      return await work;
    } catch (error) {
      this.signal.throwIfAborted();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  end(): void {
    this.callerSignal?.removeEventListener('abort', this.cancel);
    this.controller.abort();
  }
}
