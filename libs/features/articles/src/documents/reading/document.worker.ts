import { parentPort, workerData } from 'node:worker_threads';
import { Refusal } from '#kernel';
import type { Job, Outcome } from './thread.js';

const READERS = {
  pdf: async () => (await import('./pdf.js')).readPdf,
  html: async () => (await import('./html.js')).readHtml,
};

const DAMAGED = {
  pdf: 'The file is damaged, or is not a PDF. Export it again.',
  html: 'The page is damaged or nested too deeply. Print it to a PDF and upload that.',
};

async function outcomeOf(job: Job): Promise<Outcome> {
  const read = await READERS[job.format]();
  try {
    return { document: await read(job.bytes, job.textBytes) };
  } catch (error) {
    if (error instanceof Refusal) return { code: error.code, detail: error.message };
    // A parser's own message may quote the document.
    return { code: 'invalid_argument', detail: DAMAGED[job.format] };
  }
}

parentPort?.postMessage(await outcomeOf(workerData as Job));
