export { startServer, type RunningServer } from './start-server.js';
export { MIGRATIONS } from './features.js';
