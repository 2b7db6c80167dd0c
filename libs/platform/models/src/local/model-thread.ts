import { Worker } from 'node:worker_threads';
import { Fault } from '#kernel';
import { closedFault, codeOf, TextRefused } from '../failures.js';
import type { Model } from './model-folder.js';

/** A few seconds of work. Behind more than this, a recall would give up before its turn. */
const MAX_WAITING_QUERIES = 200;

interface Job {
  text: string;
  resolve(vector: Float32Array): void;
  reject(fault: Fault): void;
}

export const startWorker = (model: Model): Worker =>
  new Worker(new URL(import.meta.resolve('#workers/embedder')), {
    workerData: model,
    // Flags such as --input-type would be inherited, and stop a worker from loading a file.
    execArgv: [],
    // Keeps the libraries' console messages out of the process's own output.
    stdout: true,
    stderr: true,
  });

/** Hands the worker one text at a time, so that a query waits for one passage at most. */
export class ModelThread {
  private readonly waiting: Record<'query' | 'passage', Job[]> = { query: [], passage: [] };
  private current?: Job;
  private failure?: Fault;

  constructor(private readonly worker: Worker) {
    let reason = 'no reason given';
    worker.stdout.resume();
    worker.stderr.resume();
    worker.on('message', (vector?: Float32Array) => this.finish(vector));
    worker.on('error', (error) => (reason = codeOf(error) ?? reason));
    worker.once('exit', () => {
      this.fail(new Fault(`The embedding model stopped (${reason}). Check free memory and restart Engram.`));
    });
  }

  embed(kind: 'query' | 'passage', text: string): Promise<Float32Array> {
    if (this.failure) return Promise.reject(this.failure);
    if (kind === 'query' && this.waiting.query.length >= MAX_WAITING_QUERIES) {
      return Promise.reject(new Fault('Too many queries wait for the embedding model. Ask less often.'));
    }
    return new Promise((resolve, reject) => {
      this.waiting[kind].push({ text, resolve, reject });
      if (!this.current) this.startNext();
    });
  }

  async close(): Promise<void> {
    this.fail(closedFault());
    await this.worker.terminate();
  }

  private startNext(): void {
    this.current = this.waiting.query.shift() ?? this.waiting.passage.shift();
    if (this.current) this.worker.postMessage(this.current.text);
  }

  private finish(vector?: Float32Array): void {
    if (vector) this.current?.resolve(vector);
    else
      this.current?.reject(
        new TextRefused('The embedding model failed on a text. Check ENGRAM_EMBEDDINGS_MODEL.'),
      );
    this.startNext();
  }

  private fail(fault: Fault): void {
    this.failure ??= fault;
    const { query, passage } = this.waiting;
    for (const job of [this.current, ...query.splice(0), ...passage.splice(0)]) job?.reject(this.failure);
  }
}
