export * from './client.js';
export type { AnswerOf, ArgsOf, VerbName } from './routes.js';
