import { attempt, isEqual, isPlainObject, omit } from 'es-toolkit';
import { Failure } from '../failure.js';
import type { McpClient } from './clients.js';
import { Unparsable, type Format, type Path } from './formats/format.js';
import { json } from './formats/json.js';
import { toml } from './formats/toml.js';
import { yaml } from './formats/yaml.js';
import type { Launch } from './launch.js';

type Tree = Record<string | number, unknown>;

/** Gives a file's new text. A `Failure` from it is the rest of a sentence that begins with the file's name. */
export type Merge = (text: string) => string;

const FORMATS = { json, toml, yaml };
const BOM = '\ufeff';
const HTTP_KEYS = [
  'type',
  'url',
  'uri',
  'headers',
  'http_headers',
  'env_http_headers',
  'bearer_token_env_var',
];
const HOOK_TIMEOUT_SECONDS = { UserPromptSubmit: 5, SessionEnd: 30 };
const OUR_HOOK = /(?:\bengram|[\\/]apps[\\/]cli[\\/]src[\\/]main\.js)['"]? hook(?: |$)/;

const valueAt = (tree: unknown, path: Path): unknown =>
  path.reduce((inner, key) => (inner as Tree | undefined)?.[key], tree);

function parsed(format: Format, text: string): unknown {
  try {
    return format.parse(text.replace(BOM, (mark, at) => (at === 0 ? '' : mark)));
  } catch (error) {
    if (!(error instanceof Unparsable)) throw error;
    throw new Failure(`is not valid ${format.name}${error.line ? ` (line ${error.line})` : ''}.`);
  }
}

function expected(tree: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  const parent = tree ?? (typeof key === 'number' ? [] : {});
  if (typeof key === 'number' ? !Array.isArray(parent) : !isPlainObject(parent)) {
    throw new Failure('does not have the layout that this client documents.');
  }
  const copy = (Array.isArray(parent) ? [...(parent as unknown[])] : { ...parent }) as Tree;
  copy[key] = expected(copy[key], rest, value);
  return copy;
}

/** Sets one value, and reads the result back to be sure that nothing else has changed. */
function withValue(format: Format, text: string, path: Path, value: unknown): string {
  const before = parsed(format, text);
  const wanted = expected(before, path, value);
  if (isEqual(before, wanted)) return text;
  const mark = text.startsWith(BOM) ? BOM : '';
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const [, edited] = attempt(() => {
    const result = mark + format.set(text.slice(mark.length), path, value, eol);
    return isEqual(parsed(format, result), wanted) && result;
  });
  if (!edited) throw new Failure(`is written in a way that Engram cannot add ${path.join('.')} to safely.`);
  return edited;
}

/** What the user has added to an earlier entry stays, unless it belongs to another transport. */
export const serverMerge =
  (client: McpClient, launch: Launch): Merge =>
  (text) => {
    const format = FORMATS[client.format];
    const path = [client.section, 'engram'];
    const earlier = valueAt(parsed(format, text), path);
    const kept = isPlainObject(earlier) ? omit(earlier, HTTP_KEYS) : {};
    const entry = client.entry(launch);
    return withValue(format, text, path, { ...entry, ...client.defaults, ...kept, ...entry });
  };

const listed = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function withHook(text: string, event: string, command: string, timeout: number): string {
  const groups = listed(valueAt(parsed(json, text), ['hooks', event]));
  for (const [groupIndex, group] of groups.entries()) {
    const commands = listed(valueAt(group, ['hooks'])).map((hook) => String(valueAt(hook, ['command'])));
    const index = commands.findIndex((earlier) => OUR_HOOK.test(earlier));
    if (index < 0) continue;
    const tuning = commands[index].match(/ --(?:max-tokens|timeout)[ =]\d+/g) ?? [];
    const path = ['hooks', event, groupIndex, 'hooks', index, 'command'];
    return withValue(json, text, path, command + tuning.join(''));
  }
  return withValue(json, text, ['hooks', event, groups.length], {
    hooks: [{ type: 'command', command, timeout }],
  });
}

export const hookMerge =
  (command: string): Merge =>
  (text) =>
    Object.entries(HOOK_TIMEOUT_SECONDS).reduce(
      (edited, [event, timeout]) => withHook(edited, event, command, timeout),
      text,
    );
