import { idsOf, sameSet } from '../answers.js';
import { hasPassed, owns, presentOf, RINGS } from '../model.js';
import { endAt } from '../time.js';

/** A narrower ring never retires a wider one, nor one place's memory another's. */
const mayReplace = (memory, old) =>
  RINGS.indexOf(memory.ring) >= RINGS.indexOf(old.ring) &&
  (!memory.project || !old.project || memory.project === old.project) &&
  (memory.ring !== old.ring || memory[memory.ring] === old[old.ring]);

/** The part of a `remember` in which the writer now and then names an older memory that the new one replaces. */
export function planReplacement(world, dice, token, memory, twin) {
  const isApt = (each) => each.current && owns(token, each) && mayReplace(memory, each);
  const old = dice.chance(world.theme.odds.replacement) ? dice.mostly(world.memories, isApt, 75) : undefined;
  const present = old && presentOf(world, old);
  const retires = present && present !== twin;
  return {
    ids: old && [old.id],
    refusals:
      old && !owns(token, old)
        ? ['not_found']
        : [
            retires &&
              (present !== old || !mayReplace(memory, old) || hasPassed(world, memory.endsAt)) &&
              'conflict',
          ],
    onAnswer({ replaced = [] }, seen) {
      sameSet(replaced, idsOf(retires ? [old] : []));
      if (!retires) return;
      endAt(Object.assign(old, { current: false, superseded: true }), memory.spells[0].start);
      seen("replaced on the writer's word");
    },
  };
}
