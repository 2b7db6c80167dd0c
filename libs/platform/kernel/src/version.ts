import { createRequire } from 'node:module';

export const VERSION = (createRequire(import.meta.url)('engram/package.json') as { version: string }).version;
