/**
 * Who may see and do what, said as plainly as possible: arrays that are searched afresh for each question.
 * It shares no code with the server, so that the two can disagree.
 */

export const RINGS = ['task', 'context', 'project', 'user'];

/** In every text that holds a credential. */
export const SECRET = 'Fake-7Qw81zLp';
export const isSensitive = ({ content }) => Boolean(content?.includes(SECRET));

/** What ends by itself does so at a full hour of the world, or never. */
export const hasPassed = (world, hour) => hour <= world.hour;

export const lineOf = (principal) => [principal, ...principal.above];
export const isStopped = (principal) => lineOf(principal).some((each) => each.disabled);
export const isEligible = (principal) => principal.marked && !isStopped(principal);
export const hasJoined = (principal, project) =>
  project.owner === principal || project.members.has(principal);
export const leads = (principal, project) =>
  project.owner === principal || Boolean(project.members.get(principal)?.delegate);

export const withinPins = (pins, project) => !pins || !project || pins.includes(project);
export const owns = (token, memory) =>
  memory.owner === token.principal && withinPins(token.pins, memory.project);
export const ownMemories = (world, token) => world.memories.filter((memory) => owns(token, memory));

/** They are memories, kept apart because no answer to a write gives their ids. */
export const imprintsOf = (world) =>
  world.articles.flatMap(({ imprint, formerImprints }) => [imprint, ...formerImprints]);

export const lacksAnchor = (place) => !place.ring || (place.ring !== 'user' && !place[place.ring]);

export function defaultRing(principal, { context, project }) {
  if (context) return 'context';
  if (project) return 'project';
  return principal.isAgent ? undefined : 'user';
}

export const moved = (memory, ring, situation) => ({
  ...memory,
  ring,
  task: situation.task ?? memory.task,
  context: situation.context ?? memory.context,
  project: situation.project ?? memory.project,
});

export const isAlike = (one, other) =>
  ['owner', 'content', 'ring', 'task', 'context', 'project'].every((key) => one[key] === other[key]);

export const versionsOf = (world, memory) =>
  world.memories.filter((each) => (each.first ?? each) === (memory.first ?? memory));

export const presentOf = (world, memory) => versionsOf(world, memory).find(({ current }) => current);

/** One that is over, or ends sooner, does not stand in for a memory, unless the two have the very same dates. */
function standsInFor(world, twin, memory) {
  if (!hasPassed(world, twin.endsAt) && (twin.endsAt ?? Infinity) >= (memory.endsAt ?? Infinity)) return true;
  return ['instant', 'end', 'endsAt'].every((key) => twin.spells.at(-1)[key] === memory.spells.at(-1)[key]);
}

export const twinOf = (world, memory, among = world.memories) =>
  among.find(
    (other) =>
      other.current && other.id !== memory.id && isAlike(other, memory) && standsInFor(world, other, memory),
  );

/** Those that have not ended. A suspended grant counts, since it can wake. */
export const standingGrants = (world) =>
  world.grants.filter(({ revoked, endsAt }) => !revoked && !hasPassed(world, endsAt));

export function statusOf(world, grant) {
  if (grant.revoked) return 'revoked';
  if (hasPassed(world, grant.endsAt)) return 'expired';
  if (!world.sharing || isStopped(grant.grantor)) return 'suspended';
  return grant.grantee.marked || grant.isGrantBack ? 'live' : 'suspended';
}

export const liveGrants = (world) => world.grants.filter((grant) => statusOf(world, grant) === 'live');

/** Whether a grant's terms name a memory, whether or not that memory can cross. */
export function names(grant, memory) {
  if (grant.grantor !== memory.owner) return false;
  if (grant.memory) return grant.memory.id === memory.id;
  return grant.project ? grant.project === memory.project : grant.context === memory.context;
}

export const covers = (grant, memory) =>
  names(grant, memory) &&
  memory.current &&
  memory.ring !== 'task' &&
  (Boolean(grant.memory) || !isSensitive(memory)) &&
  withinPins(grant.pins, memory.project);

/** Whether a grant is one of those that a project's team has made for its work. */
export function isOfProject(world, grant, project) {
  if ([grant.project, grant.boundProject, grant.memory?.project].includes(project)) return true;
  if (!grant.context) return false;
  if (grant.pins) return grant.pins.includes(project);
  return world.memories.some((memory) => memory.project === project && covers(grant, memory));
}

/** A grantee's pins go by where the memory was when it was granted, since it may have moved out of their sight. */
export const knowsGrant = ({ principal, pins }, grant) =>
  [grant.grantor, grant.grantee].includes(principal) &&
  [
    grant.project,
    grant.boundProject,
    principal === grant.grantor ? grant.memory?.project : grant.madeIn,
  ].every((each) => withinPins(pins, each));

export function mayDeclare(world, { principal, pins }, project) {
  if (!project) return true;
  if (!withinPins(pins, project)) return false;
  if (hasJoined(principal, project)) return true;
  const anchored = [...world.memories, ...imprintsOf(world)].filter((memory) => memory.project === project);
  if (anchored.some((memory) => memory.owner === principal)) return true;
  return liveGrants(world).some(
    (grant) =>
      grant.grantee === principal &&
      (grant.project === project ||
        grant.boundProject === project ||
        anchored.some((memory) => covers(grant, memory))),
  );
}

/** The projects that a read declares: the one that it names, or all of the caller's that have its repository. */
export const declaredBy = (world, token, { project, repository }) =>
  world.projects.filter(
    (each) =>
      each === project || (each.repositories.includes(repository?.name) && mayDeclare(world, token, each)),
  );

/** A change is a repository or a pool by which a project's leads could widen who sees one principal's writes. */
export const isAccepted = ({ answer, isOwnDoing }) => (answer ? answer === 'accepted' : isOwnDoing);

export const changeOf = (world, principal, terms) =>
  world.changes.find(
    (change) =>
      change.principal === principal && Object.keys(terms).every((key) => change[key] === terms[key]),
  );

const hasAccepted = (world, principal, terms) => {
  const change = changeOf(world, principal, terms);
  return Boolean(change?.isOpen && isAccepted(change));
};

const withPooled = (world, token, declared, counts) => [
  ...declared,
  ...world.pools
    .filter(
      (pool) => !pool.dissolved && counts(pool) && pool.projects.some((each) => declared.includes(each)),
    )
    .flatMap(({ projects }) => projects.filter((each) => mayDeclare(world, token, each))),
];

/** The sets of projects that count as declared together for a lender's memories: only those joined with its consent. */
function declaredFor(world, token, situation, lender) {
  const declared = declaredBy(world, token, situation);
  const repository = situation.repository?.name;
  const together = declared.filter(
    (project) => repository && hasAccepted(world, lender, { project, repository }),
  );
  return [together, ...declared.map((project) => [project])].map((projects) =>
    withPooled(world, token, projects, (pool) => hasAccepted(world, lender, { pool })),
  );
}

const isReachedWith = (projects, situation, memory) =>
  memory.ring === 'user' ||
  (memory.ring === 'project'
    ? projects.includes(memory.project)
    : memory[memory.ring] === situation[memory.ring]);

export const inReach = (world, token, situation, memory) =>
  isReachedWith(
    withPooled(world, token, declaredBy(world, token, situation), () => true),
    situation,
    memory,
  );

/** The grants by which a token could read a memory in some situation. */
export const keysTo = (world, token, memory) =>
  liveGrants(world).filter(
    (grant) =>
      grant.grantee === token.principal &&
      covers(grant, memory) &&
      !hasPassed(world, memory.endsAt) &&
      withinPins(token.pins, memory.project) &&
      withinPins(token.pins, grant.boundProject),
  );

/** The grants by which it does so in this one. */
export const borrowedBy = (world, token, situation, memory) =>
  keysTo(world, token, memory).filter(
    ({ boundContext, boundProject }) =>
      (!boundContext || boundContext === situation.context) &&
      declaredFor(world, token, situation, memory.owner).some(
        (projects) =>
          isReachedWith(projects, situation, memory) && (!boundProject || projects.includes(boundProject)),
      ),
  );

export function widensAudience(world, before, after) {
  const isWider = RINGS.indexOf(after.ring) > RINGS.indexOf(before.ring);
  const isShifted = after.ring === before.ring && after[after.ring] !== before[before.ring];
  return standingGrants(world).some(
    (grant) => covers(grant, after) && (!covers(grant, before) || isWider || isShifted),
  );
}

/** The codes with which opening a recap may be refused. */
export function recapRefusals(world, { principal, pins }, recap) {
  if (!withinPins(pins, recap.project)) return ['not_found'];
  if (principal === recap.author)
    return recap.sources.every((memory) => withinPins(pins, memory.project)) ? [] : ['not_found'];
  if (principal !== recap.receiver || isStopped(recap.author)) return ['not_found'];
  return [!world.sharing && 'sharing_disabled', !principal.marked && 'grantee_not_eligible'].filter(Boolean);
}

/** What a kind of call asks of any token. */
export const NEEDS = {
  read: () => true,
  read_account: (token) => !token.pins,
  write: (token) => !token.readOnly,
  share: (token) => !token.readOnly && token.canShare,
  manage: (token) => !token.readOnly && token.role === 'owner',
};
