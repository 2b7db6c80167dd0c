import config from './jest.config.js';

/** Suites that start many processes, or a browser. `npm run jest` and CI run them too. */
const SLOW = [
  'test/cli/',
  'test/cluster/',
  'test/buzz/',
  'test/explorer/',
  'test/docs/tutorial',
  'test/simulation/non-interference',
  'test/e2e/(operations|erasure|log)',
  'embedded.spec',
];

/** Left out only to keep `npm test` short. CI runs them on the embedded database as well as on PostgreSQL. */
export const LONG = [
  'test/articles/(articles|declaring|erasure|imprints|non-interference|proposals|quarantine)',
  'test/channels/(forwarding|links)',
  'test/chat/',
  'test/documents/',
  'test/e2e/(bindings|contradictions|conversations|durability|meaning|ranking|successive-quarantines)',
  'test/health/health',
  'test/quarantine/',
  'test/safety/',
  'test/simulation/simulation',
  'test/teams/(accounts|authority|paging|scenarios|sign-in|token-limits)',
];

export default { ...config, testPathIgnorePatterns: [...SLOW, ...LONG] };
