import type { Feature } from '#verbs';
import { Embeddings } from './embeddings.js';
import { vectorMigrations } from './migrations.js';

export {
  EMBEDDING_STATES,
  Embeddings,
  type Availability,
  type Download,
  type Embeddable,
  type Model,
} from './embeddings.js';

export const embeddingsFeature = {
  providers: [Embeddings],
  migrations: vectorMigrations,
} satisfies Feature;
