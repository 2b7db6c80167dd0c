import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

export function dataDirFrom(env: NodeJS.ProcessEnv, flag?: string): string {
  return resolve(flag || env.ENGRAM_DATA_DIR || envPaths('engram', { suffix: '' }).data);
}

/** Shared by every data folder, so that a model is fetched once. */
export const modelDirFrom = (env: NodeJS.ProcessEnv): string =>
  resolve(env.ENGRAM_MODEL_DIR || join(envPaths('engram', { suffix: '' }).cache, 'models'));

export const adminTokenFile = (dataDir: string): string => join(dataDir, 'admin.token');
