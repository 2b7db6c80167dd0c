import { once } from 'node:events';
import { Duplex } from 'node:stream';
import { Worker } from 'node:worker_threads';
import type { Log } from '#kernel';
import { joinChunks, type ToWorker, type WorkerSetup } from './messages.js';

const TERMINATE = 'X'.charCodeAt(0);

/** What `pg` takes for a socket. It corks the messages of a query, so each query is one trip to the worker. */
class EngineSocket extends Duplex {
  constructor(private readonly send: (socket: EngineSocket, bytes: Uint8Array<ArrayBuffer>) => void) {
    super();
  }

  connect(): void {
    process.nextTick(() => this.emit('connect'));
  }

  setNoDelay(): void {}
  ref(): void {}
  override _read(): void {}

  override _writev(chunks: { chunk: Buffer }[], done: () => void): void {
    const bytes = joinChunks(chunks.map(({ chunk }) => chunk));
    if (bytes[0] !== TERMINATE) this.send(this, bytes);
    done();
  }

  override _final(done: () => void): void {
    done();
    this.destroy();
  }
}

/**
 * PGlite in a worker thread, spoken to in PostgreSQL's wire protocol. The real `pg` client then encodes and
 * decodes every value, so the two databases cannot differ in that.
 */
export class Engine {
  private readonly awaitingReply: EngineSocket[] = [];
  private readonly exited: Promise<void>;
  private socket?: EngineSocket;
  private running = true;

  private constructor(
    private readonly worker: Worker,
    log: Log,
  ) {
    worker.on('message', (bytes: Uint8Array) => {
      this.awaitingReply.shift()?.push(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
    });
    worker.on('error', (error) => log.error({ error }, 'The embedded database failed'));
    this.exited = new Promise((resolve) => {
      worker.once('exit', () => {
        if (this.running) log.error('The embedded database stopped. Check the disk, then restart Engram');
        this.running = false;
        this.socket?.destroy();
        resolve();
      });
    });
  }

  static async start(setup: WorkerSetup, log: Log): Promise<Engine> {
    // Flags such as --input-type would be inherited, and stop a worker from loading a file.
    const worker = new Worker(new URL(import.meta.resolve('#workers/pglite')), {
      workerData: setup,
      execArgv: [],
    });
    await once(worker, 'message');
    return new Engine(worker, log);
  }

  /** There is one session, so the pool must hold at most one connection. */
  connect(): Duplex {
    this.socket?.destroy();
    return (this.socket = new EngineSocket((socket, bytes) => {
      if (!this.running) return void socket.destroy();
      this.awaitingReply.push(socket);
      this.worker.postMessage(bytes satisfies ToWorker, [bytes.buffer]);
    }));
  }

  async stop(): Promise<void> {
    this.running = false;
    this.worker.postMessage('close' satisfies ToWorker);
    await this.exited;
  }
}
