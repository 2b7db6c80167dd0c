import { declaring, idsOf, same, sameMemories, sameSet } from '../answers.js';
import { TASKS } from '../dice.js';
import {
  covers,
  defaultRing,
  isAlike,
  lacksAnchor,
  liveGrants,
  moved,
  names,
  ownMemories,
  owns,
  RINGS,
  twinOf,
  widensAudience,
} from '../model.js';
import { destinationOf } from '../repository-model.js';
import { endAt, from, hourAt, nowOf, timeOf, timeOfHour } from '../time.js';
import { planReplacement } from './replacing.js';

export const sameAudience = (world, { audience }, memory) =>
  sameSet(
    audience.map(({ grant_id }) => grant_id),
    idsOf(liveGrants(world).filter((grant) => covers(grant, memory))),
  );

function remember(world, dice, seen, { isPlain } = {}) {
  const token = dice.tokenOf(dice.pick(world.principals));
  const repeated = dice.maybe(
    isPlain ? 0 : 10,
    ownMemories(world, token).filter(({ erased }) => !erased),
  );
  const situation = dice.byRepository(repeated ?? dice.situation(token, 65));
  const { task, context, repository } = situation;
  const isAnchored = (ring) =>
    !lacksAnchor({ ring, task, context, project: situation.project ?? repository });
  const asked = repeated?.ring ?? (!isPlain && dice.chance(70) ? dice.mostly(RINGS, isAnchored) : undefined);
  // A fact that holds everywhere is not tied to the repository that its connection happens to be in.
  const destination = destinationOf(
    world,
    token,
    asked === 'user' && repository?.isInHeader ? {} : situation,
  );
  const place = { task, context, project: destination.project };
  const backdated = dice.moment(25);
  const endsAt = dice.hour(world.theme.odds.end);
  const memory = {
    ...place,
    owner: token.principal,
    content: repeated?.content ?? dice.content(),
    ring: asked ?? defaultRing(token.principal, place),
    current: true,
    endsAt,
    spells: from(world, backdated, endsAt),
  };
  const twin = twinOf(world, memory);
  const replacement = planReplacement(world, dice, token, memory, twin);
  return {
    token,
    needs: 'write',
    args: {
      content: memory.content,
      owner_scope: asked,
      valid_from: timeOf(world, backdated),
      valid_to: timeOfHour(world, endsAt),
      replaces: replacement.ids,
      ...declaring(situation),
    },
    destination,
    refusals: [
      destination.refusal,
      lacksAnchor(memory) && 'anchor_required',
      endsAt <= hourAt(world, backdated) && 'invalid_argument',
      ...replacement.refusals,
    ],
    onAnswer(answer) {
      seen('duplicate', twin);
      seen("a person's memory took its context", !asked, context, !token.principal.isAgent);
      if (!twin) world.memories.push({ ...memory, id: answer.memory_id, lentTo: new Set() });
      replacement.onAnswer(answer, seen);
      same(answer.duplicate, Boolean(twin));
      sameMemories(token, [answer], [twin ?? world.memories.at(-1)]);
    },
  };
}

function rescope(world, dice, seen) {
  const memory = dice.mostly(world.memories, (each) => world.grants.some((grant) => names(grant, each)), 65);
  if (!memory) return;
  const token = dice.tokenOf(memory.owner, dice.chance(30) ? (each) => !each.canShare : undefined);
  const situation = dice.byRepository(dice.situation(token, 35));
  const ring = dice.pick(RINGS);
  // The connection's repository moves a memory only if its new ring needs a project and it has none.
  const isIgnored = situation.repository?.isInHeader && (memory.project || ring !== 'project');
  const destination = destinationOf(world, token, isIgnored ? {} : situation);
  const after = moved(memory, ring, { ...situation, project: destination.project });
  const mayNotWiden = owns(token, memory) && !token.canShare && widensAudience(world, memory, after);
  seen('widening refused', mayNotWiden);
  return {
    token,
    needs: 'write',
    args: { memory_id: memory.id, owner_scope: after.ring, ...declaring(situation) },
    destination: isAlike(memory, after) ? undefined : destination,
    refusals: owns(token, memory)
      ? [
          destination.refusal,
          lacksAnchor(after) && 'anchor_required',
          (!memory.current || (!isAlike(memory, after) && twinOf(world, after))) && 'conflict',
          mayNotWiden && 'forbidden',
        ]
      : ['not_found'],
    onAnswer(answer) {
      Object.assign(memory, after);
      sameMemories(token, [answer], [memory]);
      sameAudience(world, answer, memory);
    },
  };
}

function lend(world, dice) {
  const memory = dice.pick(world.memories);
  if (!memory) return;
  const token = dice.tokenOf(memory.owner);
  const task = dice.pick(TASKS);
  return {
    token,
    needs: 'write',
    args: { task_id: task, memory_ids: [memory.id] },
    refusals: owns(token, memory) ? [!memory.current && 'conflict'] : ['not_found'],
    onAnswer: () => memory.lentTo.add(task),
  };
}

function closeTask(world, dice) {
  const sample = dice.mostly(world.memories, ({ ring, current }) => ring === 'task' && current);
  if (!sample) return;
  const token = dice.tokenOf(sample.owner);
  const task = sample.task ?? dice.pick(TASKS);
  const own = ownMemories(world, token);
  const notes = own.filter((each) => each.current && each.ring === 'task' && each.task === task);
  const keep = dice.chance(15) ? [sample] : dice.some(notes);
  const situation = { ...(keep.length > 0 && dice.situation(token, 30)), task };
  const destination = destinationOf(world, token, situation);
  const asked = dice.maybe(70, RINGS.slice(1));

  const promotions = [];
  const keptIds = keep.map((note) => {
    const after = moved(note, asked, situation);
    after.ring ??= defaultRing(token.principal, after);
    const twin = twinOf(world, after, [...world.memories, ...promotions.map((each) => each.after)]);
    if (!twin) promotions.push({ note, after });
    return (twin ?? note).id;
  });
  return {
    token,
    needs: 'write',
    args: { keep: idsOf(keep), owner_scope: asked, ...declaring(situation) },
    destination,
    refusals: keep.every((note) => owns(token, note))
      ? [
          destination.refusal,
          keep.some((note) => !notes.includes(note)) && 'conflict',
          promotions.some(({ after }) => lacksAnchor(after)) && 'anchor_required',
          !token.canShare &&
            promotions.some(({ note, after }) => widensAudience(world, note, after)) &&
            'forbidden',
        ]
      : ['not_found'],
    onAnswer(answer) {
      const returned = own.filter((memory) => memory.lentTo.delete(task));
      for (const { note, after } of promotions) Object.assign(note, after);
      const retired = notes.filter((note) => note.ring === 'task');
      for (const note of retired) endAt(Object.assign(note, { current: false }), nowOf(world));
      sameSet(answer.returned, idsOf(returned));
      sameSet(answer.retired, idsOf(retired));
      sameMemories(
        token,
        answer.kept,
        own.filter(({ id }) => keptIds.includes(id)),
      );
      for (const kept of answer.kept)
        sameAudience(
          world,
          kept,
          own.find(({ id }) => id === kept.memory_id),
        );
    },
  };
}

export default [
  { verb: 'remember', weight: 26, plan: remember },
  { verb: 'rescope_memory', weight: 10, plan: rescope },
  { verb: 'lend_to_task', weight: 4, plan: lend },
  { verb: 'close_task', weight: 4, plan: closeTask },
];
