import { open } from 'node:fs/promises';
import { credentialsIn, REDACTED, withoutCredentials } from '#credentials';
import { Failure, systemCode } from '../failure.js';
import { turnsOfTranscript } from '../importing/claude-code.js';
import type { Turn } from '../importing/items.js';
import { onLocalClock } from '../importing/local-time.js';

const MAX_TURNS = 500;
const TURN_CHARACTERS = 5000;

/** Drops each whole line that holds a credential, so that no fragment such as "the key is" gets proposed. */
function safeText(content: string, credentials: string[]): string {
  const lines = withoutCredentials(content, credentials)
    .split('\n')
    .filter((line) => !line.includes(REDACTED));
  const text = lines.join('\n');
  if (text.length <= TURN_CHARACTERS) return text.trim();
  return text.slice(0, text.lastIndexOf('\n', TURN_CHARACTERS) + 1).trim();
}

/** The latest turns of a transcript, without credentials. */
export async function closingTurns(transcript: string): Promise<Turn[]> {
  const file = await open(transcript).catch((error: unknown) => {
    throw new Failure(`The transcript cannot be read (${systemCode(error)}), so no recap is proposed.`);
  });
  const turns: Turn[] = [];
  for await (const { role, content, at } of turnsOfTranscript(file.readLines())) {
    if (turns.push({ role, content, at: onLocalClock(at) }) > MAX_TURNS) turns.shift();
  }
  const credentials = [...new Set(turns.flatMap(({ content }) => credentialsIn(content)))];
  for (const turn of turns) turn.content = safeText(turn.content, credentials);
  return turns.filter(({ content }) => content !== '');
}
