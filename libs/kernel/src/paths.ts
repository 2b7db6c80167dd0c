import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

export function dataDirFrom(env: NodeJS.ProcessEnv, flag?: string): string {
  return resolve(flag || env.ENGRAM_DATA_DIR || envPaths('engram', { suffix: '' }).data);
}

export const adminTokenFile = (dataDir: string): string => join(dataDir, 'admin.token');
