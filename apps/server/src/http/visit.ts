import type { ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { once } from 'es-toolkit';

/** What to call for each queued response when its socket closes, since Node does not close those responses. */
const pipelined = new WeakMap<Socket, Set<() => void>>();

function queuedOn(socket: Socket): Set<() => void> {
  const known = pipelined.get(socket);
  if (known) return known;
  const queued = new Set<() => void>();
  pipelined.set(socket, queued);
  socket.once('close', () => queued.forEach((leave) => leave()));
  return queued;
}

/**
 * What one request holds of the node's capacity. It is given back when the client has left and the work has ended
 * too: hanging up stops no write, so it must not make room for another.
 */
export class Visit {
  readonly startedAtMs = performance.now();
  private hasLeft = false;
  private working = 0;
  private readonly held: (() => void)[] = [];
  private departure?: AbortController;

  constructor(response: ServerResponse) {
    const queued = response.socket ? undefined : queuedOn(response.req.socket);
    const leave = once(() => {
      queued?.delete(leave);
      this.hasLeft = true;
      this.departure?.abort();
      this.settle();
    });
    queued?.add(leave);
    response.once('close', leave);
  }

  hold(giveBack: () => void): () => void {
    this.held.push(giveBack);
    this.settle();
    return giveBack;
  }

  async during<Result>(work: () => Promise<Result>): Promise<Result> {
    this.working++;
    try {
      return await work();
    } finally {
      this.working--;
      this.settle();
    }
  }

  /** Aborts when the client goes away. */
  leaving(): AbortController {
    this.departure ??= new AbortController();
    if (this.hasLeft) this.departure.abort();
    return this.departure;
  }

  private settle(): void {
    if (this.hasLeft && this.working === 0) for (const giveBack of this.held.splice(0)) giveBack();
  }
}
