import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { folderHolder, lockFolder } from './index.js';

let scratch: string;
let folder: string;

/** Runs a script in another process, and returns the way to kill it once it has said that it is ready. */
async function elsewhere(script: string) {
  const prelude = `import { folderHolder, lockFolder } from '#data-folder'; const folder = process.argv[1];`;
  const child = spawn(process.execPath, ['--input-type=module', '--eval', prelude + script, folder]);
  await once(child.stdout, 'data');
  return { pid: child.pid, kill: () => child.kill('SIGKILL') && once(child, 'exit') };
}

beforeEach(() => {
  scratch = mkdtempSync(join(tmpdir(), 'engram-folder-'));
  folder = join(scratch, 'nested', 'data');
});
afterEach(() => rmSync(scratch, { recursive: true }));

it('creates a private folder on locking, and none on looking', async () => {
  expect(await folderHolder(folder)).toBeUndefined();
  expect(existsSync(folder)).toBe(false);
  await (await lockFolder(folder)).release();
  expect(statSync(folder).mode & 0o777).toBe(0o700);
});

it('names the holder until it lets go', async () => {
  const lock = await lockFolder(folder);
  expect(await folderHolder(folder)).toEqual({ pid: process.pid });
  await lock.announce({ url: 'http://127.0.0.1:7077' });
  expect(await folderHolder(folder)).toEqual({ pid: process.pid, url: 'http://127.0.0.1:7077' });
  await Promise.all([lock.release(), lock.release()]);
  expect(await folderHolder(folder)).toBeUndefined();
});

it('refuses a second holder until the first is killed', async () => {
  const first = await elsewhere(`
    await (await lockFolder(folder)).announce({ url: 'http://127.0.0.1:7077' });
    console.log('ready');
    process.stdin.resume();`);
  const refusal = await lockFolder(folder).catch((error) => error);
  await first.kill();

  expect(refusal.name).toBe('StartupError');
  expect(refusal.message).toContain(`(pid ${first.pid}, http://127.0.0.1:7077)`);
  expect(await folderHolder(folder)).toBeUndefined();
  const second = await lockFolder(folder);
  expect(await folderHolder(folder)).toEqual({ pid: process.pid });
  await second.release();
});

it('is never refused because another process is looking', async () => {
  await (await lockFolder(folder)).release();
  const looker = await elsewhere(`console.log('ready'); for (;;) await folderHolder(folder);`);
  let refusals = 0;
  for (let i = 0; i < 1000; i++) {
    await lockFolder(folder).then(
      (lock) => lock.release(),
      () => refusals++,
    );
  }
  expect(await looker.kill()).toEqual([null, 'SIGKILL']);
  expect(refusals).toBe(0);
});

it('says so when the path is not a folder', async () => {
  writeFileSync(join(scratch, 'file'), '');
  await expect(lockFolder(join(scratch, 'file'))).rejects.toThrow(/EEXIST.*--data-dir/);
});
