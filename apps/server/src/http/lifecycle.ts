import type { Socket } from 'node:net';
import { Injectable } from '@nestjs/common';
import { unavailable, type Refusal } from '#kernel';

export const stillStarting = (): Refusal =>
  unavailable('The server is starting, and may be replaying its log. Retry in a moment.');

@Injectable()
export class Lifecycle {
  phase: 'starting' | 'serving' | 'draining' = 'starting';
  private readonly waits = new Set<AbortController>();
  private readonly connections = new Set<Socket>();
  private isStopping = false;

  track(connection: Socket): void {
    this.connections.add(connection);
    connection.once('close', () => this.connections.delete(connection));
  }

  /** Pools and load balancers connect ahead of need, and Node does not count such a connection as idle. */
  closeUnusedConnections(): void {
    for (const connection of this.connections) if (connection.bytesRead === 0) connection.destroy();
  }

  /** Aborts `wait` when the server stops. Returns a function that cancels that. */
  abortOnStop(wait: AbortController): () => void {
    if (this.isStopping) wait.abort();
    this.waits.add(wait);
    return () => this.waits.delete(wait);
  }

  /** Ends open streams and waiting inboxes, so that a shutdown need not wait for them. */
  stop(): void {
    this.phase = 'draining';
    this.isStopping = true;
    for (const wait of this.waits) wait.abort();
  }
}
