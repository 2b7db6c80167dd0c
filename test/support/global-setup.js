import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SHORT_LIVED, spawnServer } from './server-process.js';

/** A first start of the embedded database takes seconds, so tests copy one folder that has been through it. */
export default async function setUp() {
  process.env.ENGRAM_TEST_ROOT = await mkdtemp(join(tmpdir(), 'engram-test-'));
  const server = await spawnServer(
    { ENGRAM_DATA_DIR: join(process.env.ENGRAM_TEST_ROOT, 'template') },
    { nodeArgs: SHORT_LIVED },
  );
  await server.stop();
}
