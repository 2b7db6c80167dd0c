import { randomUUID } from 'node:crypto';
import { filter, lastValueFrom, scan, takeUntil, takeWhile, timer, type Subscription } from 'rxjs';
import type { Presence } from '#event-log';
import type { Log } from '#kernel';

/** A node that has not answered by then has died, hangs, or cannot write. */
export const ANSWER_TIMEOUT_MS = 5000;

/** Has the other nodes record the reads that they hold, and hears from each when it has. */
export class RollCall {
  private answering?: Subscription;

  constructor(
    private readonly presence: Presence,
    private readonly log: Log,
  ) {}

  answerWith(flush: () => Promise<void>): void {
    this.answering = this.presence.heard.subscribe(({ from, text }) => {
      const [kind, id] = text.split(' ');
      if (kind !== 'asked' || from === this.presence.id) return;
      flush()
        .then(() => this.presence.announce(`answered ${id}`))
        .catch((error: unknown) => this.log.warn({ error }, 'could not record reads for another node'));
    });
  }

  /** Asks the other nodes to record their reads, and gives the ids of those that did not answer in time. */
  async ask(peerIds: string[]): Promise<string[]> {
    if (peerIds.length === 0) return [];
    const id = randomUUID();
    const stillSilent = this.presence.heard.pipe(
      filter(({ text }) => text === `answered ${id}`),
      scan((silent, { from }) => silent.filter((peerId) => peerId !== from), peerIds),
      takeWhile((silent) => silent.length > 0, true),
      takeUntil(timer(ANSWER_TIMEOUT_MS)),
    );
    const [silent] = await Promise.all([
      lastValueFrom(stillSilent, { defaultValue: peerIds }),
      this.presence.announce(`asked ${id}`),
    ]);
    if (silent.length > 0) this.log.warn({}, 'a node did not record its reads in time');
    return silent;
  }

  stop(): void {
    this.answering?.unsubscribe();
  }
}
