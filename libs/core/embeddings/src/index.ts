import type { Feature } from '#verbs';
import { Embeddings } from './embeddings.js';
import { VectorWriter } from './vector-writer.js';

export {
  EMBEDDING_STATES,
  Embeddings,
  type Availability,
  type Download,
  type Embeddable,
} from './embeddings.js';
export { VectorWriter, type Batch, type VectorSource } from './vector-writer.js';

export const embeddingsFeature = {
  providers: [Embeddings, VectorWriter],
  workers: [VectorWriter],
} satisfies Feature;
