import { note } from './output.js';

const STOP_TIMEOUT_MS = 30_000;

/** A repeated signal forces nothing: under `npm start`, one Ctrl-C arrives twice. A deadline does that. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stop.abort());
  stop.signal.addEventListener('abort', () => {
    setTimeout(() => {
      note(`Engram did not stop within ${STOP_TIMEOUT_MS / 1000} s, and is exiting now.`);
      process.exit(1);
    }, STOP_TIMEOUT_MS).unref();
  });
  return stop.signal;
}
