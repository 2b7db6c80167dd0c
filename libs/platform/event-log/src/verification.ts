import { Fault } from '#kernel';
import { decodeChain, unsealAll } from './codec.js';
import { EMPTY_HEAD, type Head } from './events.js';
import type { Sql } from './sql.js';
import type { Stream } from './stream-transaction.js';

const PAGE_EVENTS = 1000;

export interface Verdict {
  /** The last event up to which the stream is sound. */
  head: Head;
  problem?: string;
}

/**
 * The heads of all the streams in one string. An auditor notes it, and can later verify that the log still passes
 * through it.
 */
export const digestOf = (heads: Head[]): string =>
  heads.map(({ revision, hash }) => `${revision}:${hash}`).join('-');

/** Walks the whole chain, opens every seal, and checks that the stream still passes through a head noted earlier. */
export async function verifyStream(sql: Sql, { name, store }: Stream, noted?: Head): Promise<Verdict> {
  const lastRevision = await store.lastRevision(sql, name);
  let head = EMPTY_HEAD;
  let hashAtNoted = noted?.revision === 0 ? head.hash : undefined;
  try {
    while (head.revision < lastRevision) {
      const stored = await store.read(sql, name, head.revision, PAGE_EVENTS);
      await unsealAll(sql, decodeChain(stored, head));
      hashAtNoted ??= stored.find(({ revision }) => revision === noted?.revision)?.hash;
      const { revision, hash } = stored[stored.length - 1];
      head = { revision, hash };
    }
  } catch (error) {
    if (error instanceof Fault) return { head, problem: error.message };
    throw error;
  }
  if (!noted || hashAtNoted === noted.hash) return { head };
  const problem =
    hashAtNoted === undefined
      ? `The ${name} stream ends at revision ${head.revision}, before the digest's ${noted.revision}: it has been cut.`
      : `The ${name} stream differs from the digest at or before revision ${noted.revision}: it has been rewritten.`;
  return { head, problem };
}
