import { note } from './output.js';

const STOP_TIMEOUT_SECONDS = 30;

/**
 * Aborts on SIGINT or SIGTERM, and exits if the stop takes too long. A second signal does not force an exit, since
 * under `npm start` one Ctrl-C arrives twice.
 */
export function stopSignal(extraSeconds = (): number => 0): AbortSignal {
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stop.abort());
  stop.signal.addEventListener('abort', () => {
    const seconds = STOP_TIMEOUT_SECONDS + extraSeconds();
    setTimeout(() => {
      note(`Engram did not stop within ${seconds} s, and is exiting now.`);
      process.exit(1);
    }, seconds * 1000).unref();
  });
  return stop.signal;
}
