import { readFile } from 'node:fs/promises';
import { Tokenizer } from '@huggingface/tokenizers';
import { env, InferenceSession, Tensor } from 'onnxruntime-web';
import { unitVector } from '../unit-vector.js';
import type { Model } from './model-folder.js';

// Bounds the time spent on tokens that would be cut off anyway.
const MAX_CHARACTERS_PER_TOKEN = 32;

// The runtime writes its errors straight to the process's stderr, and they can quote a text's tokens.
const QUIET = { logSeverityLevel: 4 } as const;

// The package's declarations import without file extensions, so Node's module resolution finds no types in them.
const TypedTokenizer = Tokenizer as new (
  vocabulary: object,
  settings: object,
) => { encode(text: string, options?: { add_special_tokens: boolean }): { ids: number[] } };

async function loadTokenizer({ tokenizerFiles, maxTokens }: Model): Promise<(text: string) => number[]> {
  const [vocabulary, settings] = await Promise.all(
    tokenizerFiles.map(async (file) => JSON.parse(await readFile(file, 'utf8')) as object),
  );
  const tokenizer = new TypedTokenizer(vocabulary, settings);
  // The markers that close a text, such as [SEP], have to survive the cut.
  const sample = tokenizer.encode('a').ids;
  const lastOfText = tokenizer.encode('a', { add_special_tokens: false }).ids.at(-1)!;
  const closing = sample.slice(sample.lastIndexOf(lastOfText) + 1);
  return (text) => {
    const { ids } = tokenizer.encode(text.slice(0, maxTokens * MAX_CHARACTERS_PER_TOKEN));
    return ids.length <= maxTokens ? ids : [...ids.slice(0, maxTokens - closing.length), ...closing];
  };
}

function pool({ data, dims }: Tensor, pooling: Model['pooling']): number[] {
  const width = dims.at(-1)!;
  const end = pooling === 'mean' ? data.length : width;
  const sums = new Array<number>(width).fill(0);
  for (let index = 0; index < end; index++) sums[index % width] += data[index] as number;
  return sums;
}

/**
 * Runs one text at a time. A quantised model scales its numbers by the range of the whole input, so in a batch
 * one user's text would shift another's vector.
 */
export async function loadEncoder(
  model: Model,
): Promise<(text: string) => Promise<Float32Array | undefined>> {
  env.wasm.numThreads = 1;
  env.logLevel = 'fatal';
  const tokenize = await loadTokenizer(model);
  const session = await InferenceSession.create(await readFile(model.weightsFile), QUIET);
  const { inputNames, outputNames } = session;
  const output = outputNames.includes('sentence_embedding') ? 'sentence_embedding' : outputNames[0];
  return async (text) => {
    const ids = BigInt64Array.from(tokenize(text), BigInt);
    const inputs: Record<string, BigInt64Array> = {
      input_ids: ids,
      attention_mask: ids.map(() => 1n),
      token_type_ids: ids.map(() => 0n),
    };
    const feeds = inputNames.map(
      (name) => [name, new Tensor('int64', inputs[name], [1, ids.length])] as const,
    );
    const results = await session.run(Object.fromEntries(feeds), [output], QUIET);
    return unitVector(pool(results[output], model.pooling));
  };
}
