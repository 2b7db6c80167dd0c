import type { Feature } from '#verbs';
import { Embeddings } from './embeddings.js';
import { VectorWriter } from './vector-writer.js';

export * from './embeddings.js';
export type { DownloadProgress as Download } from '#models';
export { VectorWriter, type Batch, type VectorSource } from './vector-writer.js';

export const embeddingsFeature = {
  providers: [Embeddings, VectorWriter],
  workers: [VectorWriter],
} satisfies Feature;
