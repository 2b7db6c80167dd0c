import { anActor } from '../support/facts.js';

/** Ann's private article, in its second revision. */
export const aLineage = (facts = {}) => ({
  id: 'art_1',
  owner_id: 'ann',
  head_id: 'art_2',
  head_version: 2,
  erased: false,
  draft: false,
  declarations: [],
  ...facts,
});

export const aDeclaration = (project_id, { version = 1, role = 'brief', declared_as = role } = {}) => ({
  project_id,
  article_id: `art_${version}`,
  version,
  role,
  declared_as,
});

/** `seats` gives the reader's rights by project. */
export const aReader = (id, seats = {}, token = {}) => ({
  actor: anActor({ id, token }),
  seats: new Map(Object.entries(seats)),
});

/** Cy's pending offer of an article to the shop. */
export const aProposal = (facts = {}) => ({
  id: 'prp_1',
  proposer_id: 'cy',
  project_id: 'shop',
  decider_ids: ['ann'],
  status: 'pending',
  ...facts,
});
