export const HOUR_MS = 3_600_000;

/** The time on the server. A rigged one's can be put forward: see clock-hook.js. */
export class Clock {
  #aheadMs = 0;

  constructor(url) {
    this.url = url;
  }

  nowMs() {
    return Date.now() + this.#aheadMs;
  }

  async skipAnHour() {
    this.#aheadMs += HOUR_MS;
    const headers = { 'simulated-ahead-ms': String(this.#aheadMs) };
    await (await fetch(`${this.url}/health/live`, { headers })).text();
  }
}
