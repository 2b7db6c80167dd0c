import { createInterface } from 'node:readline';
import type { AnswerOf, EngramClient } from '#client';
import { isYes } from '../confirm.js';
import { connect } from '../connection.js';
import { Failure } from '../failure.js';
import { everyRow } from '../lists.js';
import type { ClientOptions } from '../options.js';
import { note, print } from '../output.js';
import { relayUrl } from './adapter.js';

type Intent = AnswerOf<'get_intent'>;

interface IntentFlags extends ClientOptions {
  keyFile?: string;
  yes?: boolean;
}

async function pendingIntent(client: EngramClient, intent_id: string): Promise<Intent> {
  const intent = await client.call('get_intent', { intent_id });
  if (intent.status === 'pending') return intent;
  throw new Failure(`${intent_id} is ${intent.status}, so there is nothing to sign.`);
}

/** Prints the event's fields as JSON, so that a name with a line break cannot forge another line. */
function show({ intent_id, kind, relay, expires_at, event }: Intent): void {
  print(`${intent_id}: ${kind} on ${relay}, until ${expires_at}`);
  print(`  kind     ${JSON.stringify(event.kind)}`);
  for (const tag of event.tags) print(`  tag      ${JSON.stringify(tag)}`);
  print(`  content  ${JSON.stringify(event.content)}`);
}

async function boundKey(client: EngramClient, keyFile?: string): Promise<Uint8Array> {
  const secretKey = await (await import('../secret-key.js')).readSecretKey(keyFile);
  const external_id = (await import('nostr-tools/pure')).getPublicKey(secretKey);
  if ((await client.call('check_binding', { issuer: 'nostr', external_id })).matches) return secretKey;
  throw new Failure(
    'This key is not the one bound to you, so nothing was signed. Give yours with --key-file.',
  );
}

async function sign(client: EngramClient, shown: Intent, keyFile?: string): Promise<void> {
  const { publishIntent, RelayLost, RelayRefusal } = await import('#buzz');
  const secretKey = await boundKey(client, keyFile);
  // It may have been cancelled, or have expired, while the question was open.
  await pendingIntent(client, shown.intent_id);
  const eventId = await publishIntent({ ...shown, relay: relayUrl(shown.relay) }, secretKey).catch(
    (error) => {
      if (!(error instanceof RelayLost || error instanceof RelayRefusal)) throw error;
      throw new Failure(
        `${shown.relay} did not confirm the event (${error.message}). Check that it is up and that your key ` +
          `may do this there, then run the command again.`,
      );
    },
  );
  print(`Published ${eventId}. ${shown.intent_id} completes when the adapter has forwarded it.`);
}

export async function intents(intentId: string | undefined, flags: IntentFlags): Promise<void> {
  if (flags.yes && !intentId) throw new Failure('--yes signs one intent. Give its id.');
  if (flags.yes && flags.json) throw new Failure('--json only lists. Leave it out to sign.');
  const client = await connect(flags);
  const pending = intentId
    ? [await pendingIntent(client, intentId)]
    : await everyRow(client, 'list_intents', 'intents', { status: 'pending' });
  if (flags.json) return print(JSON.stringify({ intents: pending }, null, 2));
  if (pending.length === 0) return print('No pending intents.');

  const { objectionTo } = await import('#buzz');
  // One reader serves every question, so that replies which are piped in ahead are not lost.
  const input = flags.yes ? undefined : createInterface({ input: process.stdin });
  const replies = input?.[Symbol.asyncIterator]();
  async function isApproved(): Promise<boolean> {
    if (!replies) return true;
    note('Sign this with your key, dated now, and publish it? [y/N]');
    const reply = await replies.next();
    return !reply.done && isYes(reply.value);
  }

  try {
    for (const intent of pending) {
      show(intent);
      const objection = objectionTo(intent);
      if (objection) {
        note(`${intent.intent_id} will not be signed: ${objection}. Cancel it, and tell the operator.`);
        process.exitCode = 1;
      } else if (await isApproved()) await sign(client, intent, flags.keyFile);
      else print('Not signed.');
    }
  } finally {
    input?.close();
  }
}
