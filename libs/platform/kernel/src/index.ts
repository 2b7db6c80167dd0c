export * from './ids.js';
export * from './log.js';
export * from './refusal.js';
export * from './version.js';
export * from './paths.js';
export * from './time.js';
