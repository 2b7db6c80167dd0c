import { EngramError } from '#client';
import { Refusal, StartupError } from '#kernel';

/** Why a command cannot go on. Its message names the cause and the cure, and is printed with no stack trace. */
export class Failure extends Error {
  override readonly name = 'Failure';
}

export function explain(error: unknown): string {
  if (error instanceof EngramError) return `[${error.code}] ${error.message}`;
  if (error instanceof Failure || error instanceof Refusal || error instanceof StartupError)
    return error.message;
  return error instanceof Error ? (error.stack ?? error.message) : String(error);
}

export const systemCode = (error: unknown): string | undefined =>
  (error as NodeJS.ErrnoException | undefined)?.code;

/** What `engram doctor` reports as a warning: something is amiss, but Engram works. */
export class Warning extends Failure {}
