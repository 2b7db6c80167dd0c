import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Fault } from '#kernel';
import { codeOf } from '../failures.js';

export const TOKENIZER_FILES = ['tokenizer.json', 'tokenizer_config.json'];
/** In order of preference. */
export const WEIGHTS_FILES = [
  'onnx/model_quantized.onnx',
  'onnx/model.onnx',
  'model_quantized.onnx',
  'model.onnx',
];

const POOLING_FILE = '1_Pooling/config.json';
const LENGTH_FILE = 'sentence_bert_config.json';
const PROMPTS_FILE = 'config_sentence_transformers.json';
export const OPTIONAL_FILES = [POOLING_FILE, LENGTH_FILE, PROMPTS_FILE];

/** The default model's limit, and taken for any model that declares none. */
const USUAL_MAX_TOKENS = 256;

/** Raise this with any change to the code that changes the vectors. */
const METHOD_VERSION = 1;

export interface Model {
  weightsFile: string;
  tokenizerFiles: string[];
  pooling: 'mean' | 'first-token';
  maxTokens: number;
  prefixes: { query: string; passage: string };
  /** A digest of all that decides the vectors. */
  fingerprint: string;
}

export const unusableModel = (folder: string, problem: string): Fault =>
  new Fault(
    `The embedding model in ${folder} cannot be used: ${problem}. If it was downloaded, delete that folder to ` +
      `fetch it again; otherwise point ENGRAM_EMBEDDINGS_MODEL at a sentence-embedding model in ONNX format.`,
  );

async function settingsIn<T>(folder: string, file: string): Promise<Partial<T>> {
  if (!existsSync(join(folder, file))) return {};
  try {
    return { ...(JSON.parse(await readFile(join(folder, file), 'utf8')) as T) };
  } catch (error) {
    throw unusableModel(folder, `${file} cannot be read (${codeOf(error) ?? 'not JSON'})`);
  }
}

async function poolingIn(folder: string): Promise<Model['pooling']> {
  const flags = await settingsIn<Record<string, unknown>>(folder, POOLING_FILE);
  const modes = Object.keys(flags)
    .filter((name) => name.startsWith('pooling_mode') && flags[name])
    .join();
  if (modes === '' || modes === 'pooling_mode_mean_tokens') return 'mean';
  if (modes === 'pooling_mode_cls_token') return 'first-token';
  throw unusableModel(folder, `${POOLING_FILE} asks for pooling other than by mean or by first token`);
}

async function maxTokensIn(folder: string): Promise<number> {
  const trained = await settingsIn<{ max_seq_length: number }>(folder, LENGTH_FILE);
  const tokenizer = await settingsIn<{ model_max_length: number }>(folder, 'tokenizer_config.json');
  return Math.min(trained.max_seq_length ?? USUAL_MAX_TOKENS, tokenizer.model_max_length ?? Infinity);
}

async function prefixesIn(folder: string): Promise<Model['prefixes']> {
  const { prompts } = await settingsIn<{ prompts: Record<string, string> }>(folder, PROMPTS_FILE);
  return { query: prompts?.query ?? '', passage: prompts?.passage ?? prompts?.document ?? '' };
}

export async function readModel(folder: string): Promise<Model> {
  const weights = WEIGHTS_FILES.find((file) => existsSync(join(folder, file)));
  if (!weights) throw unusableModel(folder, `it has none of ${WEIGHTS_FILES.join(', ')}`);
  const method = {
    pooling: await poolingIn(folder),
    maxTokens: await maxTokensIn(folder),
    prefixes: await prefixesIn(folder),
  };
  const hash = createHash('sha256').update(JSON.stringify([METHOD_VERSION, method]));
  for (const file of [weights, ...TOKENIZER_FILES]) {
    try {
      for await (const bytes of createReadStream(join(folder, file))) hash.update(bytes as Buffer);
    } catch (error) {
      throw unusableModel(folder, `${file} cannot be read (${codeOf(error)})`);
    }
  }
  return {
    ...method,
    weightsFile: join(folder, weights),
    tokenizerFiles: TOKENIZER_FILES.map((file) => join(folder, file)),
    fingerprint: hash.digest('hex').slice(0, 16),
  };
}
