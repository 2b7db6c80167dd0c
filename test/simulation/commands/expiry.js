import { hasLapsed } from '../account-model.js';
import { whoami } from '../checks/accounts.js';
import { recall } from '../checks/memories.js';
import { aimed, as } from '../focus.js';
import { liveGrants } from '../model.js';

/** It is no call, so the server learns of it by no event. */
export const anHourPasses = {
  verb: 'an hour passes',
  plan: (world) => ({
    token: world.admin.tokens[0],
    send: () => world.clock.skipAnHour(),
    onAnswer: () => world.hour++,
  }),
};

/** The same reads come just before the hour and just after it, so a cache that outlives what it holds is caught. */
function awaitAnEnd(world, dice, seen) {
  const endsNext = ({ endsAt }) => endsAt === world.hour + 1;
  const grant = dice.pick(liveGrants(world).filter(endsNext));
  const token = dice.pick(
    world.principals
      .flatMap(({ tokens }) => tokens)
      .filter((each) => endsNext(each) && !hasLapsed(world, each)),
  );
  const memory = dice.pick(world.memories.filter((each) => each.current && endsNext(each)));
  const reads = [
    memory && aimed({ token: memory.owner.tokens[0], memory, situation: memory }, recall),
    grant && aimed(dice.aim(grant), recall),
    token && as(token, whoami),
  ].filter(Boolean);
  if (reads.length === 0) return;
  seen('token expired', token);
  world.script.push(...reads, anHourPasses, ...reads);
}

export default [{ verb: anHourPasses.verb, weight: 2, plan: awaitAnEnd }];
