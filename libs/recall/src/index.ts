export { RecallIndex } from './recall-index.js';
export type { Hit, RecallQuery, RecallResult } from './search/search.js';
export type { IndexedMemory } from './store/corpus.js';
export { ELSEWHERE, HIDDEN, VISIBLE, type Sight } from './store/sight.js';
export { analyze, ANALYZER_VERSION, type MemoryText } from './text/analyze.js';
export { entitiesOf, type Entity } from './text/features.js';
