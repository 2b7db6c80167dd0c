import { isEqual } from 'es-toolkit';
import { idsOf, sameSet } from '../answers.js';
import { hasJoined, isOfProject, leads, lineOf, NEEDS, standingGrants } from '../model.js';
import { updateRoutes } from '../repository-model.js';
import { MEMBER } from '../world.js';

export const leadOf = (world, dice, project) => dice.mostly(world.principals, (each) => leads(each, project));

function addMember(world, dice, seen, wish) {
  const project = wish?.project ?? dice.teamProject();
  const member = wish?.member ?? dice.mostly(world.principals, (each) => each !== project.owner);
  const token = dice.tokenOf(leadOf(world, dice, project), (each) => NEEDS.manage(each) && each.canShare);
  const asked = { can_revise: dice.maybe(60, [true, false]), delegate: dice.maybe(55, [true, false]) };
  const was = project.members.get(member);
  const { can_revise = (was ?? MEMBER).can_revise, delegate = (was ?? MEMBER).delegate } = asked;
  const rights = { can_revise, delegate };
  const concernsDelegate = (delegate || was?.delegate) && !isEqual(rights, was);
  const knows = hasJoined(token.principal, project);
  seen(
    'delegate kept from changing delegates',
    concernsDelegate,
    project.members.get(token.principal)?.delegate,
    NEEDS.manage(token),
  );
  return {
    token,
    needs: 'manage',
    args: { project_id: project.id, user_id: member.id, ...asked },
    refusals: [
      !token.canShare && 'forbidden',
      !knows && 'not_found',
      knows && !leads(token.principal, project) && 'forbidden',
      knows && concernsDelegate && token.principal !== project.owner && 'forbidden',
      knows && member === project.owner && 'conflict',
    ],
    onAnswer() {
      seen('member added by a delegate', token.principal !== project.owner);
      seen('delegate made', delegate, !was?.delegate);
      seen('delegate unmade', !delegate, was?.delegate);
      project.members.set(member, rights);
      updateRoutes(world, token.principal, project);
    },
  };
}

/** A member leaves with its agents, unless the project is one of theirs. */
const leaversWith = (world, member, project) =>
  project.owner.above.includes(member)
    ? [member]
    : world.principals.filter((each) => lineOf(each).includes(member));

/** A context that was ever used in the project would lend the next memory there. */
const hasBeenUsedIn = (world, { grantor, context, pins }, project) =>
  context &&
  !pins &&
  [world.memories, ...world.moments.map(({ memories }) => [...memories.values()])].some((memories) =>
    memories.some((each) => each.owner === grantor && each.context === context && each.project === project),
  );

/** What the project's work passed between those who leave and those who stay ends with the membership. */
function part(world, project, leavers, seen) {
  for (const leaver of leavers) project.members.delete(leaver);
  const stays = (principal) =>
    !leavers.includes(principal) && lineOf(principal).some((each) => hasJoined(each, project));
  const crosses = (leaver, other) => leavers.includes(leaver) && stays(other);
  for (const grant of standingGrants(world)) {
    const { grantor, grantee } = grant;
    if (!crosses(grantor, grantee) && !crosses(grantee, grantor)) continue;
    if (isOfProject(world, grant, project) || hasBeenUsedIn(world, grant, project)) grant.revoked = true;
    seen(
      grant.revoked
        ? `grant ${leavers.includes(grantor) ? 'by' : 'to'} a leaver ended`
        : 'other grant of a leaver kept',
    );
  }
  for (const { author, receiver, items } of world.recaps.filter((recap) => recap.project === project))
    for (const item of items)
      if (item.status === 'pending' && crosses(receiver, author)) item.status = 'withdrawn';
}

function removeMember(world, dice, seen, wish) {
  const project = wish?.project ?? dice.teamProject();
  const isParty = (principal) =>
    standingGrants(world).some(
      (grant) => [grant.grantor, grant.grantee].includes(principal) && isOfProject(world, grant, project),
    );
  const member =
    wish?.member ?? dice.mostly(world.principals, (each) => project.members.has(each) && isParty(each), 70);
  const token = dice.tokenOf(dice.pick([leadOf(world, dice, project), member]), NEEDS.manage);
  const leavers = project.members.has(member) ? leaversWith(world, member, project) : [];
  const isAbove =
    leads(token.principal, project) && !leavers.some((each) => project.members.get(each)?.delegate);
  return {
    token,
    needs: 'manage',
    args: { project_id: project.id, user_id: member.id },
    refusals: hasJoined(token.principal, project)
      ? [
          !isAbove && ![project.owner, member].includes(token.principal) && 'forbidden',
          member === project.owner && 'conflict',
        ]
      : ['not_found'],
    onAnswer({ agent_ids = [] }) {
      sameSet(agent_ids, idsOf(leavers.filter((each) => each !== member && project.members.has(each))));
      seen(
        'member removed by a delegate',
        leavers.length > 0,
        ![project.owner, member].includes(token.principal),
      );
      part(world, project, leavers, seen);
      updateRoutes(world, token.principal, project);
    },
  };
}

function createPool(world, dice, seen, wish) {
  const first = dice.teamProject();
  const others = world.projects.filter((each) => each !== first);
  const projects = wish?.projects ?? [first, dice.mostly(others, ({ owner }) => owner === first.owner)];
  const token = dice.tokenOf(first.owner, NEEDS.manage);
  const known = projects.filter((project) => hasJoined(token.principal, project));
  return {
    token,
    needs: 'manage',
    args: { project_ids: idsOf(projects) },
    refusals: [
      known.length < projects.length && 'not_found',
      (!token.canShare || known.some(({ owner }) => owner !== token.principal)) && 'forbidden',
    ],
    onAnswer({ pool_id }) {
      const pool = { id: pool_id, owner: token.principal, projects };
      world.pools.push(pool);
      for (const principal of world.principals)
        world.changes.push({
          principal,
          pool,
          isOpen: true,
          isOwnDoing: lineOf(principal).includes(pool.owner),
        });
    },
  };
}

function dissolvePool(world, dice) {
  const pool = dice.pick(world.pools);
  if (!pool) return;
  const token = dice.tokenOf(pool.owner, NEEDS.manage);
  return {
    token,
    needs: 'manage',
    args: { pool_id: pool.id },
    refusals: [token.principal !== pool.owner && 'not_found'],
    onAnswer() {
      pool.dissolved = true;
      for (const change of world.changes) if (change.pool === pool) change.isOpen = false;
    },
  };
}

export default [
  { verb: 'add_member', weight: 3, plan: addMember },
  { verb: 'remove_member', weight: 3, plan: removeMember },
  { verb: 'create_pool', weight: 4, plan: createPool },
  { verb: 'dissolve_pool', weight: 2, plan: dissolvePool },
];
