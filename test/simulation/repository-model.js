/** Where a write goes that names a repository, and which changes to projects wait for whose consent. */
import { allPages, idsOf, same } from './answers.js';
import {
  changeOf,
  declaredBy,
  hasJoined,
  isAccepted,
  isOfProject,
  lineOf,
  mayDeclare,
  standingGrants,
} from './model.js';
import { nowOf } from './time.js';

export const REPOSITORIES = ['kiln', 'loom', 'forge'];

export const repositoryName = (world, label) => `git.example.com/${world.tag}/${label}`;

export const SPELLINGS = [
  (host, path) => `${host}/${path}`,
  (host, path) => `https://${host}/${path}.git`,
  (host, path) => `git@${host}:${path}.git`,
  (host, path) => `ssh://git@${host}:2222/${path}/`,
  (host, path) => `https://bot:hunter2@${host.toUpperCase()}/${path.toUpperCase()}`,
];

export const newProject = (owner, facts) => ({
  owner,
  members: new Map(),
  declared: [],
  repositories: [],
  listedAt: {},
  ...facts,
});

/** To be called whenever a project gains or loses a member or a repository. Each pair of the two is a route. */
export function updateRoutes(world, actor, project) {
  const { repositories, listedAt } = project;
  for (const name of Object.keys(listedAt)) if (!repositories.includes(name)) delete listedAt[name];
  for (const route of world.changes.filter((each) => each.project === project))
    route.isOpen &&= hasJoined(route.principal, project) && repositories.includes(route.repository);
  for (const repository of repositories) {
    listedAt[repository] ??= nowOf(world);
    for (const principal of [project.owner, ...project.members.keys()]) {
      let route = changeOf(world, principal, { project, repository });
      if (!route) world.changes.push((route = { principal, project, repository }));
      if (route.isOpen) continue;
      Object.assign(route, { isOpen: true, isOwnDoing: lineOf(principal).includes(actor) });
      if (route.answer !== 'declined') Object.assign(route, { answer: undefined, id: undefined });
    }
  }
}

const KINDS = ['own project', 'joined project', 'private project'];

function kindOf({ principal, project }) {
  if (project.owner !== principal) return 'joined project';
  return project.isImplicit ? 'private project' : 'own project';
}

/** In the order in which a write prefers them. */
const routesOf = (world, principal, repository) =>
  world.projects
    .flatMap((project) => changeOf(world, principal, { project, repository }) ?? [])
    .filter(({ isOpen }) => isOpen)
    .sort((a, b) => KINDS.indexOf(kindOf(a)) - KINDS.indexOf(kindOf(b)));

/** Whether it is unanswered, and accepting it would make a difference. */
export function isWaiting(world, change) {
  const { principal, pool, repository } = change;
  if (!change.isOpen || change.answer || change.isOwnDoing) return false;
  if (pool)
    return standingGrants(world).some(
      (grant) => grant.grantor === principal && pool.projects.some((each) => isOfProject(world, grant, each)),
    );
  return (
    routesOf(world, principal, repository).find((each) => each === change || isAccepted(each)) === change
  );
}

const declinedBy = (world, principal) =>
  world.changes.filter((each) => each.principal === principal && each.answer === 'declined');

/** Whoever pinned a token to a project chose the repositories that it had then, unless they are spoken for. */
function pinnedDestination(world, token, situation) {
  const { name } = situation.repository;
  const isSpokenFor =
    declinedBy(world, token.principal).some(({ repository }) => repository === name) ||
    world.projects.some(
      ({ owner, repositories }) => owner === token.principal && repositories.includes(name),
    );
  if (isSpokenFor) return undefined;
  const chosen = declaredBy(world, token, situation).filter(
    ({ listedAt }) => listedAt[name] < token.issuedAt,
  );
  return chosen[0];
}

/** The project of a write, or its refusal. A project with no id is one that the write has to make. */
export function destinationOf(world, token, situation) {
  const { project, repository } = situation;
  if (!repository) return { project, refusal: !mayDeclare(world, token, project) && 'not_found' };
  const routes = routesOf(world, token.principal, repository.name).filter((each) =>
    mayDeclare(world, token, each.project),
  );
  const route = routes.find(isAccepted);
  const facts = { repository, isHeldBack: routes[0] !== route };
  if (route) return { ...facts, project: route.project, kind: kindOf(route) };
  if (token.pins) {
    const pinned = pinnedDestination(world, token, situation);
    return { ...facts, project: pinned, kind: 'pinned project', refusal: !pinned && 'not_found' };
  }
  const made = newProject(token.principal, { repositories: [repository.name], isImplicit: true });
  return { ...facts, project: made, kind: 'new project' };
}

/** Writing with a project's own id accepts what waits there, short of what the writer has declined before. */
function acceptByWriting(world, { principal, pins, canShare }, project, seen) {
  if (pins || !canShare) return;
  const declined = declinedBy(world, principal);
  const isAcceptable = (change) =>
    change.pool
      ? change.isOpen &&
        !change.answer &&
        !change.isOwnDoing &&
        change.pool.projects.includes(project) &&
        !declined.some(({ pool }) => pool?.projects.some((each) => change.pool.projects.includes(each)))
      : change.project === project &&
        isWaiting(world, change) &&
        !declined.some(({ repository }) => repository === change.repository);
  for (const change of world.changes.filter((each) => each.principal === principal && isAcceptable(each))) {
    change.answer = 'accepted';
    seen(`${change.pool ? 'pool' : 'repository'} accepted by writing`);
  }
}

/** Follows a write that changed something. Not every answer names the project that it made, so its id is looked up. */
export async function arrive(world, token, { project, kind, repository, isHeldBack }, seen) {
  if (!repository) return project && acceptByWriting(world, token, project, seen);
  seen(`written by repository: ${kind}`);
  seen('written by the header', repository.isInHeader);
  seen('write kept from a project that was not accepted', isHeldBack);
  if (project.id) return;
  const listed = await allPages('list_projects', 'projects')(token.client);
  const made = listed.filter(({ project_id }) => !idsOf(world.projects).includes(project_id));
  same(
    made.map(({ repositories, implicit }) => [repositories, implicit]),
    [[project.repositories, true]],
  );
  world.projects.push(Object.assign(project, { id: made[0].project_id }));
  updateRoutes(world, token.principal, project);
}
