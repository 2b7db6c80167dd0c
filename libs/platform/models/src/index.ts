export type { DownloadProgress, Embedder, EmbeddingsSource, OpenOptions } from './embedder.js';
export { TextRefused } from './failures.js';
export { LanguageModel, type Message } from './language-model.js';
export { openEmbedder } from './open-embedder.js';
