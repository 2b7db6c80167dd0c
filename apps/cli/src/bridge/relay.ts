import {
  isJSONRPCNotification,
  isJSONRPCRequest,
  isJSONRPCResultResponse,
  type JSONRPCMessage,
  type JSONRPCRequest,
} from '@modelcontextprotocol/client';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { EngramError } from '#client';
import { StartupError, type Log } from '#kernel';
import { explain, Failure } from '../failure.js';
import type { Upstream } from './upstream.js';

const JSON_RPC_INTERNAL_ERROR = -32603;
// Above the server's limit on a request, so that the server refuses an oversized call and the pipe survives it.
const MAX_LINE_BYTES = 64 * 1024 * 1024;

function reported(error: unknown, log: Log): string {
  if (error instanceof Failure || error instanceof StartupError || error instanceof EngramError) {
    log.error(explain(error));
    return explain(error);
  }
  log.error({ error }, 'The bridge failed');
  return 'The Engram bridge failed. Its log is on stderr; "engram doctor" may name the cause.';
}

/** Passes messages between stdio and the server unchanged, whatever their revision, until stdin ends. */
export async function relayStdio(upstream: Upstream, log: Log): Promise<void> {
  const stdio = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: MAX_LINE_BYTES });
  const inFlight = new Map<unknown, AbortController>();

  function reply(message: JSONRPCMessage): void {
    stdio.send(message).catch((error: unknown) => log.debug({ error }, 'The client has stopped reading'));
  }

  async function relayRequest(request: JSONRPCRequest): Promise<void> {
    const cancel = new AbortController();
    inFlight.set(request.id, cancel);
    const deliver = (message: JSONRPCMessage): void => {
      if (request.method === 'initialize' && isJSONRPCResultResponse(message)) {
        upstream.protocolVersion = message.result.protocolVersion as string;
      }
      reply(message);
    };
    try {
      await upstream.send(request, deliver, cancel.signal);
      log.debug({ method: request.method }, 'Relayed a request');
    } catch (error) {
      const message = reported(error, log);
      reply({ jsonrpc: '2.0', id: request.id, error: { code: JSON_RPC_INTERNAL_ERROR, message } });
    } finally {
      inFlight.delete(request.id);
    }
  }

  stdio.onmessage = (message) => {
    if (isJSONRPCRequest(message)) void relayRequest(message);
    else if (isJSONRPCNotification(message) && message.method === 'notifications/cancelled') {
      // Over HTTP, a request is cancelled by closing its stream.
      inFlight.get(message.params?.requestId)?.abort();
    } else {
      upstream.send(message, reply, new AbortController().signal).catch((error) => reported(error, log));
    }
  };
  stdio.onerror = (error) => log.warn({ error }, 'Could not read a JSON-RPC message from stdin');

  const closed = new Promise<void>((resolve) => (stdio.onclose = resolve));
  await stdio.start();
  await closed;
}
