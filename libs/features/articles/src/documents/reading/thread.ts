import { Worker } from 'node:worker_threads';
import { Refusal, type RefusalCode } from '#kernel';
import type { ReadDocument } from '../document.js';
import { MIB, THREAD_LIMITS, tooLarge, type ThreadLimits } from '../limits.js';

export interface Job {
  format: 'pdf' | 'html';
  bytes: Uint8Array;
  textBytes: number;
}

export type Outcome = { document: ReadDocument } | { code: RefusalCode; detail: string };

const WATCH_EVERY_MS = 50;

const outOfMemory = (): Refusal => tooLarge('Reading the file needs more memory than an upload may use');

/**
 * Measures how far the process has grown from its lowest point so far, so that collected garbage does not add to the
 * allowance.
 */
function growthMeter(): () => number {
  let lowest = process.memoryUsage.rss();
  return () => {
    const resident = process.memoryUsage.rss();
    lowest = Math.min(lowest, resident);
    return resident - lowest;
  };
}

/** Parses in a thread of its own, which has ended by the time that this settles. */
export async function readInThread(job: Job, limits: ThreadLimits = THREAD_LIMITS): Promise<ReadDocument> {
  const growth = growthMeter();
  const worker = new Worker(new URL(import.meta.resolve('#workers/document')), {
    workerData: job,
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: limits.heapMib },
    // The parsers' warnings quote the document, so they are kept out of the log.
    stdout: true,
    stderr: true,
  });
  worker.stdout.resume();
  worker.stderr.resume();

  let deadline: NodeJS.Timeout | undefined;
  let watch: NodeJS.Timeout | undefined;
  try {
    return await new Promise<ReadDocument>((resolve, reject) => {
      deadline = setTimeout(
        () => reject(tooLarge(`Reading the file takes longer than the limit of ${limits.seconds} seconds`)),
        limits.seconds * 1000,
      );
      watch = setInterval(() => growth() > limits.growthMib * MIB && reject(outOfMemory()), WATCH_EVERY_MS);
      worker.on('message', (outcome: Outcome) =>
        'document' in outcome ? resolve(outcome.document) : reject(new Refusal(outcome.code, outcome.detail)),
      );
      worker.on('error', (error: NodeJS.ErrnoException) =>
        reject(error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? outOfMemory() : error),
      );
      worker.on('exit', () => reject(new Error('The thread that reads a document ended with no answer')));
    });
  } finally {
    clearTimeout(deadline);
    clearInterval(watch);
    await worker.terminate();
  }
}
