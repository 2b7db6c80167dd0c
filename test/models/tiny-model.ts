import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export type Files = Record<string, string | Buffer>;

/** Each token has an axis of its own, so a mean-pooled vector is the count of each token, scaled. */
export const TOKENS = ['[UNK]', '[CLS]', '[SEP]', 'red', 'green', 'blue'];
export const MAX_TOKENS = 8;

export function vectorOf(...tokens: string[]): Float32Array {
  const counts = TOKENS.map((token) => tokens.filter((other) => other === token).length);
  return Float32Array.from(counts, (count) => count / Math.hypot(...counts));
}

const varint = (n: number): number[] => (n < 128 ? [n] : [(n % 128) + 128, ...varint(n >> 7)]);

/** A protocol buffer message, from pairs of field number and value. */
function message(...fields: [number, number | string | Buffer][]): Buffer {
  const encoded = fields.flatMap(([field, value]) => {
    if (typeof value === 'number') return [...varint(field * 8), ...varint(value)];
    const bytes = Buffer.from(value);
    return [...varint(field * 8 + 2), ...varint(bytes.length), ...bytes];
  });
  return Buffer.from(encoded);
}

/** An ONNX graph that looks each token up in a table. A token beyond `rows` makes it fail. */
export function weights(rows = TOKENS.length): Buffer {
  const [FLOAT, INT64] = [1, 7];
  const values = Float32Array.from(TOKENS.slice(0, rows).flatMap((token) => [...vectorOf(token)]));
  const table = message(
    [1, rows],
    [1, TOKENS.length],
    [2, FLOAT],
    [8, 'table'],
    [9, Buffer.from(values.buffer)],
  );
  const lookUp = message([1, 'table'], [1, 'input_ids'], [2, 'last_hidden_state'], [4, 'Gather']);
  const port = (name: string, type: number): Buffer =>
    message([1, name], [2, message([1, message([1, type])])]);
  const graph = message(
    [1, lookUp],
    [2, 'tiny'],
    [5, table],
    [11, port('input_ids', INT64)],
    [12, port('last_hidden_state', FLOAT)],
  );
  const [irVersion, operatorSet] = [8, message([2, 13])];
  return message([1, irVersion], [7, graph], [8, operatorSet]);
}

export const TINY_MODEL: Files = {
  'onnx/model.onnx': weights(),
  'tokenizer_config.json': JSON.stringify({ model_max_length: MAX_TOKENS }),
  'tokenizer.json': JSON.stringify({
    added_tokens: [],
    normalizer: null,
    decoder: null,
    pre_tokenizer: { type: 'BertPreTokenizer' },
    post_processor: { type: 'BertProcessing', cls: ['[CLS]', 1], sep: ['[SEP]', 2] },
    model: {
      type: 'WordPiece',
      unk_token: '[UNK]',
      continuing_subword_prefix: '##',
      vocab: Object.fromEntries(TOKENS.map((token, id) => [token, id])),
    },
  }),
};

export function writeFiles(folder: string, files: Files): string {
  for (const [file, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), content);
  }
  return folder;
}
