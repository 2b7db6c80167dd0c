import { ContradictionSource } from '#memory';
import type { Feature } from '#verbs';
import { ContradictionChecker } from './checking/checker.js';
import { CreateCheckProgress } from './checking/progress.js';
import { ContradictionReviewer } from './checking/reviewer.js';
import { ClashNotice } from './clash-notice.js';
import { StoredContradictions } from './flags.js';
import { WaitingContradictions } from './inbox-source.js';
import { contradictionsProjection } from './projection.js';
import { ReviewClashes } from './review-clashes.js';
import { GetContradiction, ListContradictions, ResolveContradiction } from './verbs.js';

export { resolve, superseded } from './decisions.js';
export { looseEnds } from './loose-ends.js';
export { selectOwn as selectOwnContradictions, type Contradiction } from './queries.js';
export { WriteHistory } from './write-history.js';

export const contradictionsFeature = {
  verbs: [ListContradictions, GetContradiction, ResolveContradiction, ReviewClashes],
  providers: [
    { provide: ContradictionSource, useClass: StoredContradictions },
    ContradictionChecker,
    ContradictionReviewer,
    WaitingContradictions,
    ClashNotice,
  ],
  migrations: [CreateCheckProgress],
  projections: { ledger: [contradictionsProjection] },
  workers: [ContradictionChecker, ContradictionReviewer, ClashNotice],
} satisfies Feature;
