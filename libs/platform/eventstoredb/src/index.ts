export { EventStoreDbStore } from './eventstoredb-store.js';
