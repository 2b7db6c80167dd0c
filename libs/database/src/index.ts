export { Database, type DatabaseOptions } from './database.js';
export { READ_MODEL_SCHEMA } from './schemas.js';
export { isDatabaseUnavailable } from './unavailable.js';
