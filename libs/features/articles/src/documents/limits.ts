import { Refusal } from '#kernel';

export const MIB = 1024 * 1024;

/** The largest file that still fits in a request as base64. */
export const FILE_BYTES = 14 * MIB;
export const PDF_PAGES = 1000;

export interface ThreadLimits {
  seconds: number;
  heapMib: number;
  /** How far the process may grow meanwhile. Buffers, such as a PDF's inflated streams, are not on the heap. */
  growthMib: number;
}

export const THREAD_LIMITS: ThreadLimits = { seconds: 20, heapMib: 512, growthMib: 1024 };

export const tooLarge = (cause: string): Refusal =>
  new Refusal('too_large', `${cause}. Split it into smaller files.`);

export const tooMuchText = (textBytes: number): Refusal =>
  tooLarge(`The document's text is over the limit of ${textBytes / MIB} MiB`);
