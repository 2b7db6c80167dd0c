/** Ways to run an entry on a chosen token or memory, for the steps that one command scripts to follow it. */
import { Dice } from './dice.js';

export const only = (entries, verbs) => entries.filter(({ verb }) => verbs.includes(verb));

/** Always picks this token, and of memories only its principal's. */
class FocusedDice extends Dice {
  constructor({ world, rolls }, token) {
    super(world, rolls);
    this.token = token;
  }

  #narrow(options) {
    if (options !== this.world.memories) return options;
    return options.filter(({ owner }) => owner === this.token.principal);
  }

  pick(options) {
    return super.pick(this.#narrow(options));
  }

  mostly(options, ...rest) {
    return super.mostly(this.#narrow(options), ...rest);
  }

  anyToken() {
    return this.token;
  }

  tokenOf() {
    return this.token;
  }
}

export const as = (token, entry) => ({
  ...entry,
  plan: (world, dice, seen) => entry.plan(world, new FocusedDice(dice, token), seen),
});

/** Runs an entry with some of its choices made for it. */
export const wishing = (wish, entry) => ({
  ...entry,
  plan: (world, dice, seen) => entry.plan(world, dice, seen, wish),
});

/** Runs an entry with some of the dice's methods replaced. */
export const loaded = (methods, entry) => ({
  ...entry,
  plan: (world, dice, seen) => entry.plan(world, Object.assign(dice, methods), seen),
});

/** Reads the present with what one `dice.aim()` gave, so that the same read can be made before and after a change. */
export const aimed = (aim, entry) => loaded({ aim: () => aim, clocks: () => ({}) }, entry);
