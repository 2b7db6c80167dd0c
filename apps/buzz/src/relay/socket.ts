import { attempt } from 'es-toolkit';
import { WebSocket } from 'ws';
import { RelayLost } from './errors.js';

/** Room for 64 KiB of content in which every byte is escaped. */
const MAX_FRAME_BYTES = 1024 * 1024;
const PING_MS = 30_000;

export type Send = (frame: unknown[]) => void;

/** JSON frames over a WebSocket that lives exactly as long as `life`: whichever ends first ends the other. */
export function openSocket(url: string, life: AbortController, onFrame: (frame: unknown[]) => void): Send {
  const socket = new WebSocket(url, { maxPayload: MAX_FRAME_BYTES });
  const lose = (why: string): void => life.abort(new RelayLost(why));

  // A connection that a router has dropped looks just like a quiet channel.
  let wasHeard = true;
  const pings = setInterval(() => {
    if (!wasHeard) return lose('it stopped answering');
    wasHeard = false;
    if (socket.readyState === WebSocket.OPEN) socket.ping();
  }, PING_MS);

  socket.on('pong', () => (wasHeard = true));
  socket.on('message', (data: Buffer) => {
    wasHeard = true;
    const [, frame] = attempt((): unknown => JSON.parse(data.toString()));
    if (Array.isArray(frame)) onFrame(frame);
  });
  socket.on('error', ({ code }: NodeJS.ErrnoException) => lose(code ?? 'it did not accept a WebSocket'));
  socket.on('close', () => lose('it closed the connection'));
  life.signal.addEventListener('abort', () => {
    clearInterval(pings);
    socket.terminate();
  });

  return (frame) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(frame));
  };
}
