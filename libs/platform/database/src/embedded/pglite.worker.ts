import { parentPort, workerData } from 'node:worker_threads';
import { protocol, type PGlite } from '@electric-sql/pglite';
import { createCluster, openDurably } from './durable-pglite.js';
import { joinChunks, type FromWorker, type ToWorker, type WorkerSetup } from './messages.js';

// The status with which PGlite unwinds the stack after an ordinary SQL error.
const SQL_ERROR_STATUS = 100;

/**
 * PGlite swallows a crash of PostgreSQL (a failed write of the log, say) and carries on with its memory in an
 * unknown state. Ending the thread leaves the files as a power cut would, and the next run recovers them.
 */
function exitOnCrash({ Module }: PGlite): void {
  const step = Module._PostgresMainLoopOnce;
  Module._PostgresMainLoopOnce = () => {
    try {
      step();
    } catch (error) {
      if ((error as { status?: number }).status !== SQL_ERROR_STATUS) process.exit(1);
      throw error;
    }
  };
}

/** Every other message begins with a letter; this one begins with its length. */
const isStartupMessage = (bytes: Uint8Array): boolean => bytes[0] === 0;

function exchange(pglite: PGlite, request: Uint8Array): Uint8Array<ArrayBuffer> {
  const chunks: Uint8Array[] = [];
  // The exchange is over when this returns: the promise only covers saving to a browser's storage.
  void pglite.execProtocolRawStream(request, {
    syncToFs: false,
    onRawData: (data) => chunks.push(data.slice()),
  });
  return joinChunks(chunks);
}

const port = parentPort!;
const { folder, create } = workerData as WorkerSetup;
if (create) await createCluster(folder);
const pglite = await openDurably(folder);
exitOnCrash(pglite);

port.on('message', (message: ToWorker) => {
  if (message === 'close') return void pglite.close().then(() => process.exit(0));
  if (isStartupMessage(message)) {
    // All connections share PGlite's one session, so a new one must not inherit from the last.
    exchange(pglite, protocol.serialize.query('ROLLBACK'));
    exchange(pglite, protocol.serialize.query('DISCARD ALL'));
  }
  const reply = exchange(pglite, message);
  port.postMessage(reply, [reply.buffer]);
});
port.postMessage('ready' satisfies FromWorker);
