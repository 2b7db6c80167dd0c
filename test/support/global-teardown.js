import { rm } from 'node:fs/promises';

export default () => rm(process.env.ENGRAM_TEST_ROOT, { recursive: true, force: true });
