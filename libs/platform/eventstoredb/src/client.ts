import { setImmediate as nextTurn } from 'node:timers/promises';
import { EventStoreDBClient, UnavailableError, type BaseOptions } from '@eventstore/db-client';
import { noop } from 'es-toolkit';
import { badUrl } from './address.js';

/** gRPC's UNKNOWN (which a node without a leader answers), DEADLINE_EXCEEDED and ABORTED. */
const SIGNS_OF_A_STUCK_NODE: unknown[] = [2, 4, 10];

/** Protected members of the client. It has no options for these, and `connectionString` makes no subclass. */
interface Hooks {
  supports: () => Promise<boolean>;
  callArguments: (options: BaseOptions, overrides?: object) => unknown;
  handleError: (stub: unknown, error: Error & { code?: unknown }) => Promise<void>;
}

function parse(connectionString: string): EventStoreDBClient {
  try {
    return EventStoreDBClient.connectionString(connectionString);
  } catch {
    throw badUrl(
      'cannot be used. Check its percent-encoding, and that tlsCAFile, and userCertFile with userKeyFile, name readable PEM files.',
    );
  }
}

export function createClient(connectionString: string): EventStoreDBClient {
  const client = parse(connectionString);
  const { callArguments, handleError } = client as unknown as Hooks;
  return Object.assign(client, {
    // Keeps appends off BatchAppend, where the client enforces no deadline and throws from an event handler if an
    // answer comes late. It also spares the query for the server's features, whose failure the client can cache.
    supports: () => Promise.resolve(false),
    // The client overrides the deadline of a read with an infinite one.
    callArguments: (options, overrides) => callArguments(options, options.deadline ? undefined : overrides),
    // This reconnects, and nobody awaits it. In a turn of its own it cannot close the channel under an append that
    // is just starting. That, or a discovery that fails meanwhile, would be an unhandled rejection.
    handleError: (stub, error) =>
      nextTurn()
        .then(() =>
          handleError(stub, SIGNS_OF_A_STUCK_NODE.includes(error.code) ? new UnavailableError() : error),
        )
        .catch(noop),
  } satisfies Hooks);
}
