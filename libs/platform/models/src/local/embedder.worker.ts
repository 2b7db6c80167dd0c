import { on } from 'node:events';
import { parentPort, workerData } from 'node:worker_threads';
import { loadEncoder } from './encoder.js';
import type { Model } from './model-folder.js';

const port = parentPort!;
const encode = await loadEncoder(workerData as Model);

// Each text gets one answer, in order: its vector, or undefined if the model failed on it.
for await (const [text] of on(port, 'message')) {
  port.postMessage(await encode(text as string).catch(() => undefined));
}
