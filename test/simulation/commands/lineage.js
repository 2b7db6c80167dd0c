import { same, sameMemories } from '../answers.js';
import {
  covers,
  hasPassed,
  isSensitive,
  names,
  owns,
  presentOf,
  standingGrants,
  twinOf,
  versionsOf,
} from '../model.js';
import { endAt, from, hourAt, nowOf, timeOf, timeOfHour } from '../time.js';
import { sameAudience } from './memories.js';

const hasEnd = ({ endsAt }) => endsAt !== undefined;
const isGranted = (world, memory) => world.grants.some((grant) => names(grant, memory));

function hasTwinElsewhere(world, memory, version) {
  const twin = twinOf(world, version);
  return twin && !versionsOf(world, memory).includes(twin);
}

/** `broken` are the rules that the call breaks, if the token may touch the memory at all. */
function refusalsOf(world, token, memory, broken) {
  if (!owns(token, memory)) return ['not_found'];
  const present = presentOf(world, memory);
  return present && !owns(token, present) ? ['forbidden'] : broken;
}

export function carry(grants, to) {
  for (const grant of grants)
    Object.assign(grant, { covered: [...(grant.covered ?? []), grant.memory], memory: to });
}

/** A memory keeps its own end, even one that has passed, unless the call gives another or lifts it. */
function endFor(world, dice, memory) {
  const asked = dice.hour(world.theme.odds.end / 2);
  const lifts = memory.endsAt !== undefined && dice.chance(20);
  return {
    endsAt: asked ?? (lifts ? undefined : memory.endsAt),
    isTold: lifts || asked !== undefined,
    args: { valid_to: timeOfHour(world, asked), no_end: lifts || undefined },
    refusal: lifts && asked !== undefined && 'invalid_argument',
  };
}

function sameEnd(world, { valid_to }, { endsAt, cutAt }) {
  if (cutAt === Infinity) same(valid_to, timeOfHour(world, endsAt));
}

function revise(world, dice, seen) {
  const isWanted = dice.chance(world.theme.odds.end) ? hasEnd : (each) => isGranted(world, each);
  const memory = dice.mostly(world.memories, (each) => each.current && isWanted(each), 70);
  const content = dice.content();
  if (!memory || content === memory.content) return;
  const token = dice.tokenOf(memory.owner);
  const asked = dice.maybe(35, [true, false]);
  const backdated = dice.moment(40);
  const { endsAt, ...end } = endFor(world, dice, memory);
  const correctsThePast = backdated === undefined && !end.isTold && hasPassed(world, endsAt);
  const cutAt = end.isTold ? Infinity : (memory.cutAt ?? Infinity);
  const [spell] = correctsThePast ? memory.spells.slice(-1) : from(world, backdated, endsAt);
  const { start } = spell;
  const first = memory.first ?? memory;
  const successor = {
    ...memory,
    id: undefined,
    sender: undefined,
    content,
    first,
    endsAt,
    cutAt,
    spells: [{ ...spell, end: cutAt }],
    lentTo: new Set(memory.lentTo),
  };
  const addsSecret = isSensitive(successor) && !isSensitive(memory);
  const carried = standingGrants(world).filter(
    (grant) => (asked ?? (token.canShare && !addsSecret)) && grant.memory === memory && !grant.isGrantBack,
  );
  return {
    token,
    needs: 'write',
    args: {
      memory_id: memory.id,
      content,
      carry_grants: asked,
      valid_from: timeOf(world, backdated),
      ...end.args,
    },
    refusals: [
      end.refusal,
      ...refusalsOf(world, token, memory, [
        (endsAt <= hourAt(world, start) || cutAt <= start) && 'invalid_argument',
        (!memory.current || hasTwinElsewhere(world, memory, successor)) && 'conflict',
        carried.length > 0 && !token.canShare && 'forbidden',
      ]),
    ],
    onAnswer(answer) {
      Object.assign(memory, { current: false, superseded: true });
      for (const version of versionsOf(world, memory)) endAt(version, start);
      world.memories.push(Object.assign(successor, { id: answer.memory_id }));
      carry(carried, successor);
      seen(
        `revision kept an end that ${hasPassed(world, endsAt) ? 'has passed' : 'is to come'}`,
        hasEnd(memory),
        !end.isTold,
      );
      seen('end lifted', end.args.no_end);
      sameEnd(world, answer, successor);
      sameMemories(token, [answer], [successor]);
      sameAudience(world, answer, successor);
    },
  };
}

function forget(world, dice) {
  const memory = dice.pick(world.memories);
  if (!memory) return;
  const token = dice.tokenOf(memory.owner);
  const backdated = dice.moment(40);
  return {
    token,
    needs: 'write',
    args: { memory_id: memory.id, valid_to: timeOf(world, backdated) },
    refusals: refusalsOf(world, token, memory, [(memory.superseded || memory.erased) && 'conflict']),
    onAnswer(answer) {
      if (memory.current) endAt(memory, backdated ?? nowOf(world));
      memory.current = false;
      sameMemories(token, [answer], [memory]);
    },
  };
}

/** A version's spells once it is restored, and the moment from which it overrules the others. */
function restoration(world, { current, spells, endsAt: ownEnd, cutAt = Infinity }, endsAt) {
  const [earlier, last] = [spells.slice(0, -1), spells.at(-1)];
  const start = nowOf(world);
  if (current && !hasPassed(world, ownEnd)) return { spells: [...earlier, { ...last, endsAt }], start };
  const ended = spells.map((spell) => ({ ...spell, end: Math.min(spell.end, start) }));
  if (!hasPassed(world, endsAt)) return { spells: [...ended, ...from(world, undefined, endsAt)], start };
  // What is over stays over. But a version that a correction had emptied gets its time back.
  if (last.start < last.end) return { spells, start };
  return { spells: [...earlier, { ...last, end: cutAt, endsAt }], start: last.start };
}

function revert(world, dice, seen) {
  const wantsEnd = dice.chance(world.theme.odds.end);
  const memory = dice.mostly(
    world.memories,
    (each) => !each.current && !each.erased && (!wantsEnd || hasEnd(each)),
    90,
  );
  if (!memory) return;
  const token = dice.tokenOf(memory.owner);
  const present = presentOf(world, memory);
  const { endsAt, ...end } = endFor(world, dice, memory);
  const { spells, start } = restoration(world, memory, endsAt);
  // One that comes back already over ends where it was cut short, and that is its own end from then on.
  const restored = { ...memory, current: true, superseded: false, endsAt, spells, cutAt: spells.at(-1).end };
  const movesEnd = endsAt !== memory.endsAt;
  const carried = standingGrants(world).filter(
    (grant) => !memory.current && present && grant.memory === present && grant.covered?.includes(memory),
  );
  const isRead = (grant) => present && !(present === memory && movesEnd) && covers(grant, present);
  const gainsReader = standingGrants(world).some((grant) => covers(grant, restored) && !isRead(grant));
  return {
    token,
    needs: 'write',
    args: { memory_id: memory.id, ...end.args },
    refusals: [
      end.refusal,
      ...refusalsOf(world, token, memory, [
        end.isTold && hasPassed(world, endsAt) && 'invalid_argument',
        memory.erased && 'conflict',
        (!memory.current || movesEnd) && hasTwinElsewhere(world, memory, restored) && 'conflict',
        !token.canShare && (gainsReader || carried.length > 0) && 'forbidden',
      ]),
    ],
    onAnswer(answer) {
      seen('restored', !memory.current);
      seen('restored with its end', !memory.current, hasEnd(memory), !end.isTold);
      if (!memory.current) for (const version of versionsOf(world, memory)) endAt(version, start);
      if (present) Object.assign(present, { current: false, superseded: true });
      Object.assign(memory, restored);
      carry(carried, memory);
      sameEnd(world, answer, memory);
      sameMemories(token, [answer], [memory]);
      sameAudience(world, answer, memory);
    },
  };
}

export default [
  { verb: 'revise_memory', weight: 6, plan: revise },
  { verb: 'forget_memory', weight: 2, plan: forget },
  { verb: 'revert_memory', weight: 4, plan: revert },
];
