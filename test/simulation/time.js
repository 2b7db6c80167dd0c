import { setTimeout as sleep } from 'node:timers/promises';
import { HOUR_MS } from './clock.js';
import { covers, hasPassed, isStopped, liveGrants } from './model.js';

/**
 * The model's clock counts moments: one after each command, with a copy of all that the past is asked about.
 * A memory's `spells` are the half-open ranges of moments in which it is believed to hold. A spell also ends
 * with the hour `endsAt`, if the memory was given an end. The memory's own `endsAt` outlasts its being retired.
 */
export const nowOf = (world) => world.moments.length;

/** Two spells begin at the very same time only if both were backdated to one moment, or one is a copy of the other. */
export const from = (world, backdated, endsAt) => [
  { start: backdated ?? nowOf(world), instant: backdated ?? Symbol('now'), end: Infinity, endsAt },
];

export const holdsAt = (world, spells, moment) =>
  spells.some(
    ({ start, end, endsAt = Infinity }) => start <= moment && moment < end && hourAt(world, moment) < endsAt,
  );

export function endAt(memory, moment) {
  memory.spells = memory.spells.map((spell) => ({ ...spell, end: Math.min(spell.end, moment) }));
}

export const timeOf = (world, moment) => world.moments[moment]?.time;

/** A world lasts seconds of real time, so it reaches each full hour only when its clock is put forward. */
export const timeOfHour = (world, hour) =>
  hour === undefined ? undefined : new Date(world.startedAtMs + hour * HOUR_MS).toISOString();

export const hourAt = (world, moment) => (world.moments[moment] ?? world).hour;

export const clockArgs = (world, { valid, known }) => ({
  valid_at: timeOf(world, valid),
  known_at: timeOf(world, known),
});

/** Undefined if it had not been written. */
export const asKnownAt = (world, memory, known) =>
  known === undefined ? memory : world.moments[known].memories.get(memory);

/** Grants and access cannot be backdated, so the earlier clock decides. */
export const earlierOf = (world, { valid = Infinity, known = Infinity }) =>
  world.moments[Math.min(valid, known, nowOf(world) - 1)];

const isBoundElsewhere = ({ boundContext }, memory) =>
  boundContext && memory.ring === 'context' && boundContext !== memory.context;

export async function markMoment(world) {
  const usable = liveGrants(world).filter(({ grantee }) => !isStopped(grantee));
  const copyOf = (memory) => ({
    ...memory,
    lentTo: new Set(memory.lentTo),
    isOpenToOwner: !memory.erased && !isStopped(memory.owner),
    shownBy: usable.filter(
      (grant) =>
        covers(grant, memory) && !hasPassed(world, memory.endsAt) && !isBoundElsewhere(grant, memory),
    ),
  });
  const nowMs = world.clock.nowMs();
  world.moments.push({
    time: new Date(nowMs).toISOString(),
    hour: world.hour,
    memories: new Map(world.memories.map((memory) => [memory, copyOf(memory)])),
    grants: new Map(world.grants.map((grant) => [grant, { ...grant }])),
    answers: new Map(world.changes.map((change) => [change, change.answer])),
    items: new Map(world.recaps.flatMap(({ items }) => items.map((item) => [item, item.status]))),
  });
  // The server shares this clock, and must record the next command at a later time.
  while (world.clock.nowMs() <= nowMs) await sleep(1);
}
