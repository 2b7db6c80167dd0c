export * from './ids.js';
export * from './log.js';
export * from './refusal.js';
export * from './version.js';
