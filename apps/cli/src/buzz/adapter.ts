import { createHash } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { EngramClient } from '#client';
import { createLog, dataDirFrom, type LogLevel } from '#kernel';
import { configuredToken, serverUrl, type ConnectionOptions } from '../connection.js';
import { explain, Failure, systemCode } from '../failure.js';
import { note, print } from '../output.js';
import { stopSignal } from '../stop-signal.js';

interface AdapterFlags extends ConnectionOptions {
  relay: string;
  keyFile?: string;
  createKey?: boolean;
  cursorFile?: string;
  logLevel: LogLevel;
}

/** Checks and normalises a relay's URL. The error does not quote it, since it may hold a password. */
export function relayUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^wss?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash)
    throw new Failure('A relay must look like wss://buzz.example.com, with no password, query or fragment.');
  return url.origin + url.pathname.replace(/\/+$/, '');
}

async function createKey(keyFile: string | undefined): Promise<void> {
  if (!keyFile) throw new Failure('--create-key needs --key-file, which says where to keep the key.');
  const { generateSecretKey } = await import('nostr-tools/pure');
  const { nsecEncode } = await import('nostr-tools/nip19');
  try {
    await writeFile(keyFile, `${nsecEncode(generateSecretKey())}\n`, {
      flag: 'wx',
      mode: 0o600,
      flush: true,
    });
  } catch (error) {
    if (systemCode(error) === 'EEXIST') return;
    throw new Failure(`The key file cannot be written (${systemCode(error)}). Choose another --key-file.`);
  }
}

async function introduce(secretKey: Uint8Array): Promise<void> {
  const { getPublicKey } = await import('nostr-tools/pure');
  const { npubEncode } = await import('nostr-tools/nip19');
  const publicKey = getPublicKey(secretKey);
  print(`This adapter is ${npubEncode(publicKey)} (hex ${publicKey}).`);
  print("Admit it to the relay and to each channel, and put it on each agent's allow list.");
}

const defaultCursorFile = (dataDir: string, relay: string): string =>
  join(dataDir, 'buzz', `${createHash('sha256').update(relay).digest('hex').slice(0, 16)}.json`);

export async function adapter(flags: AdapterFlags): Promise<void> {
  const stop = stopSignal();
  const token = configuredToken();
  if (!token)
    throw new Failure('Set ENGRAM_TOKEN to an ingest token, from "engram token create --role ingest".');
  if (flags.createKey) await createKey(flags.keyFile);
  const secretKey = await (await import('../secret-key.js')).readSecretKey(flags.keyFile);
  await introduce(secretKey);

  const dataDir = dataDirFrom(process.env, flags.dataDir);
  const client = new EngramClient({ url: await serverUrl(flags), token });
  const cursorFile = flags.cursorFile ?? defaultCursorFile(dataDir, flags.relay);
  const log = createLog(flags.logLevel);
  const { runAdapter } = await import('#buzz');
  await runAdapter({ relayUrl: flags.relay, secretKey, client, cursorFile, log }, stop).catch((error) => {
    note(explain(error));
    process.exitCode = 1;
  });
  // All is saved. Only an abandoned wait for the outbox would keep the process alive.
  process.exit();
}
