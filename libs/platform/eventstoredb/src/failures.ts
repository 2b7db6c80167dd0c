import { AccessDeniedError } from '@eventstore/db-client';
import { Fault } from '#kernel';

const CAUSES: [RegExp, string][] = [
  [/ECONNREFUSED/, 'The connection was refused. Start the server, or correct the host and port.'],
  [/ENOTFOUND|EAI_AGAIN|Name resolution/, 'The host name is unknown. Correct it.'],
  [/certificate/i, "The server's certificate is not trusted. Name its authority with tlsCAFile."],
  [/SSL|TLS/, 'The TLS handshake failed. For a server that runs with --insecure, add tls=false.'],
  [/Failed to discover/, 'No node of the cluster answered. Check the hosts, the ports and tls.'],
  [/leader/i, 'No leader was reached. Check the cluster, and the addresses that its nodes advertise.'],
  [
    /deadline|timed out|timeout/i,
    'It did not answer in time. Check the server and the network, or raise defaultDeadline.',
  ],
];

/** Cause and cure in Engram's own words, since the client's may quote the URL. */
export function explain(error: unknown): string {
  if (error instanceof AccessDeniedError)
    return 'Access was denied. Check the user and password, and their right to read and write the streams.';
  const text = String(error);
  return (
    CAUSES.find(([sign]) => sign.test(text))?.[1] ??
    'It is not ready, or the connection was lost. Check the server, and that tls matches how it runs.'
  );
}

export const damaged = (stream: string, how: string): Fault =>
  new Fault(
    `The event store's stream ${stream} ${how}. Engram needs every event: undo that, or restore a backup under a new streamPrefix.`,
  );
