import { ok } from 'node:assert';
import { administers, supervises } from '../account-model.js';
import { idsOf, same } from '../answers.js';
import { recall } from '../checks/memories.js';
import { CONTEXTS } from '../dice.js';
import { aimed } from '../focus.js';
import {
  covers,
  hasPassed,
  imprintsOf,
  isEligible,
  knowsGrant,
  lineOf,
  mayDeclare,
  NEEDS,
  owns,
  standingGrants,
  statusOf,
} from '../model.js';
import { timeOfHour } from '../time.js';

const TERMS = [
  'grantor',
  'grantee',
  'memory',
  'context',
  'project',
  'boundProject',
  'boundContext',
  'pins',
  'endsAt',
];

function share(world, dice, seen, wish) {
  const sample = dice.pick(world.memories);
  if (!sample) return;
  const token = dice.tokenOf(sample.owner, NEEDS.share);
  const coverage = dice.pick([
    { memory: sample },
    { context: sample.context ?? dice.pick(CONTEXTS), pins: token.pins },
    { project: sample.project ?? dice.project(token) },
  ]);
  const binding = {
    boundProject: dice.chance(26) ? dice.project(token) : undefined,
    boundContext: dice.maybe(22, CONTEXTS),
  };
  const grant = {
    grantor: token.principal,
    grantee: dice.mostly(world.principals, (each) => each !== token.principal && isEligible(each), 78),
    endsAt: dice.hour(world.theme.odds.end),
    ...(wish ?? { ...coverage, ...binding }),
  };
  const { grantee, memory } = grant;
  const isOwn = memory && owns(token, memory);
  return {
    token,
    needs: 'share',
    args: {
      grantee: grantee.id,
      memory_id: memory?.id,
      context_id: grant.context,
      project_id: grant.project?.id,
      bound_project_id: grant.boundProject?.id,
      bound_context_id: grant.boundContext,
      expires_at: timeOfHour(world, grant.endsAt),
    },
    refusals: [
      !world.sharing && 'sharing_disabled',
      memory && !isOwn && 'not_found',
      ![grant.project, grant.boundProject].every((each) => mayDeclare(world, token, each)) && 'not_found',
      !isEligible(grantee) && 'grantee_not_eligible',
      (grantee === token.principal || (isOwn && memory.ring === 'task')) && 'invalid_argument',
      hasPassed(world, grant.endsAt) && 'invalid_argument',
      isOwn && !memory.current && 'conflict',
    ],
    onAnswer({ grant_id: id, status, memory_count }) {
      const covered = [...world.memories, ...imprintsOf(world)].filter(
        (each) => covers(grant, each) && !hasPassed(world, each.endsAt),
      );
      same(memory_count, memory ? undefined : covered.length);
      const standing = standingGrants(world).find(
        (each) => !each.isGrantBack && TERMS.every((term) => each[term] === grant[term]),
      );
      same(status, 'live');
      if (standing) return same(id, standing.id);
      ok(!idsOf(world.grants).includes(id), 'A grant with other terms was given back.');
      world.grants.push({ ...grant, id, madeIn: memory?.project });
      if (!wish && dice.chance(50)) world.script.push(aimed(dice.aim(world.grants.at(-1)), recall));
    },
  };
}

function revoke(world, dice, seen) {
  const grant = dice.pick(world.grants);
  if (!grant) return;
  const token = dice.tokenOf(
    dice.mostly(
      [grant.grantor, grant.grantee].flatMap(lineOf),
      (each) => [grant.grantor, grant.grantee].includes(each),
      50,
    ),
  );
  const isAbove = [grant.grantor, grant.grantee].some((each) => supervises(token, each));
  return {
    token,
    needs: 'write',
    args: { grant_id: grant.id },
    refusals: [!knowsGrant(token, grant) && !isAbove && 'not_found'],
    onAnswer({ status }) {
      const side = ['grantor', 'grantee'].find((each) => grant[each] === token.principal);
      seen(side ? `revoked by the ${side}` : "revoked by an agent's owner");
      grant.revoked = true;
      same(status, statusOf(world, grant));
    },
  };
}

function flipSwitch(world, dice) {
  const token = dice.tokenOf(world.admin, NEEDS.manage);
  const sharing = !world.sharing || dice.chance(80);
  return {
    token,
    needs: 'manage',
    args: { sharing },
    refusals: [!administers(token) && 'forbidden'],
    onAnswer: () => (world.sharing = sharing),
  };
}

export default [
  { verb: 'share_memory', weight: 22, plan: share },
  { verb: 'revoke_grant', weight: 5, plan: revoke },
  { verb: 'update_settings', weight: 6, plan: flipSwitch },
];
