export * from './public.js';
export { eachPage } from './paging.js';
export { repositoryHeader } from './request.js';
