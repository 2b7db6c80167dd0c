import { execFile } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { Failure } from './failure.js';

const SCHEME = /^[a-z][a-z0-9+.-]*:\/\//i;
// Git's short form for ssh, [user@]host:path. A single letter before the colon is a Windows drive.
const SCP_FORM = /^(?:[^/]*@)?([^/:@]{2,}):\/?(.*)$/;
const GIT_KEY_UNSET = 1;

const isRemote = (address: string): boolean => SCHEME.test(address) || SCP_FORM.test(address);

export function withoutCredentials(address: string): string {
  const url = SCHEME.test(address) ? address : address.replace(SCP_FORM, 'ssh://$1/$2');
  return url.replace(/^([^/]*\/\/)[^/]*@/, '$1').replace(/[?#].*$/s, '');
}

function workTreeAround(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : workTreeAround(dirname(folder));
}

async function originOf(workTree: string): Promise<string | undefined> {
  try {
    const args = ['-C', workTree, 'config', '--local', '--get', 'remote.origin.url'];
    return (await promisify(execFile)('git', args)).stdout.trim();
  } catch (error) {
    if ((error as { code?: unknown }).code === GIT_KEY_UNSET) return undefined;
    // Going on with no repository would file this project's memories in the widest ring.
    throw new Failure(
      `git could not read the repository at ${workTree}. See what "git status" says there, ` +
        `or name the repository with --repository <url>.`,
    );
  }
}

/** The address of the git repository that a folder is in: its origin, or else its work tree. */
export async function repositoryAround(folder: string): Promise<string | undefined> {
  const workTree = workTreeAround(realpathSync(folder));
  if (!workTree) return undefined;
  const origin = (await originOf(workTree)) ?? '.';
  return isRemote(origin) ? withoutCredentials(origin) : pathToFileURL(resolve(workTree, origin)).href;
}

/** What `--repository` means: a folder stands for its git repository, and anything else is an address. */
export async function namedRepository(name: string): Promise<string> {
  const isPath = name === '' || name.startsWith('.') || isAbsolute(name) || existsSync(name);
  if (!isPath) return withoutCredentials(name);
  const repository = existsSync(name) ? await repositoryAround(name) : undefined;
  if (repository) return repository;
  throw new Failure(
    `"${name}" is not a folder in a git repository. Give --repository such a folder, or a URL.`,
  );
}
