export { Database } from './database.js';
export * from './schemas.js';
export { isDatabaseUnavailable, isDiskFull } from './unavailable.js';
