import { ok } from 'node:assert';
import { countBy } from 'es-toolkit';
import { allPages, declaring, same, sameMemories, sameSet } from '../answers.js';
import { COMMON_WORD, TOPICS } from '../dice.js';
import {
  borrowedBy,
  covers,
  inReach,
  keysTo,
  mayDeclare,
  names,
  ownMemories,
  owns,
  RINGS,
  statusOf,
  withinPins,
} from '../model.js';

/** Notes why each memory that a grant to the reader names is shown or withheld. */
function noteGrants(world, token, situation, seen) {
  for (const grant of world.grants.filter(({ grantee }) => grantee === token.principal)) {
    for (const memory of world.memories.filter((each) => names(grant, each))) {
      const keys = borrowedBy(world, token, situation, memory);
      if (keys.includes(grant)) {
        seen(`shared by ${['memory', 'context', 'project'].find((kind) => grant[kind])}`);
        seen('shared by a bound grant', grant.boundContext || grant.boundProject);
        seen('shared by a grant-back', grant.isGrantBack);
        seen('shared through a pool', memory.ring === 'project' && memory.project !== situation.project);
      }
      if (keys.length > 0) continue;
      const status = statusOf(world, grant);
      if (!inReach(world, token, situation, memory)) seen('withheld: out of reach');
      else if (memory.ring === 'task') seen('withheld: task note');
      else if (status !== 'live') seen(`withheld: grant ${status}`);
      else if (!covers(grant, memory) || !withinPins(token.pins, memory.project)) seen('withheld: pins');
      else seen('withheld: binding');
    }
  }
}

function sameElsewhere(elsewhere, memories) {
  same(elsewhere?.count ?? 0, memories.length);
  const counts = countBy(memories, (memory) => memory[memory.ring].id ?? memory[memory.ring]);
  for (const { count, ...declaration } of elsewhere?.declare ?? [])
    same(count, counts[Object.values(declaration)[0]]);
}

function recall(world, dice, seen) {
  const { token, situation } = dice.aim();
  const rings = dice.chance(15) ? [...new Set([dice.pick(RINGS), dice.pick(RINGS)])] : undefined;
  const isWanted = (ring) => !rings || rings.includes(ring);
  const isOnLoan = (memory) => isWanted('task') && memory.lentTo.has(situation.task);
  const isShown = (memory) =>
    owns(token, memory)
      ? isOnLoan(memory) || (isWanted(memory.ring) && inReach(world, token, situation, memory))
      : isWanted(memory.ring) && borrowedBy(world, token, situation, memory).length > 0;
  return {
    token,
    args: { query: COMMON_WORD, limit: 100, rings, reinforce: dice.chance(50), ...declaring(situation) },
    refusals: [!mayDeclare(world, token, situation.project) && 'not_found'],
    onAnswer(answer) {
      const current = world.memories.filter((memory) => memory.current);
      const elsewhere = current.filter((each) => owns(token, each) && isWanted(each.ring) && !isShown(each));
      sameMemories(token, answer.memories, current.filter(isShown));
      sameElsewhere(answer.elsewhere, elsewhere);
      seen('own memories elsewhere', elsewhere.length > 0);
      seen(
        'recalled on loan',
        current.some((memory) => owns(token, memory) && isOnLoan(memory)),
      );
      if (!rings) noteGrants(world, token, situation, seen);
    },
  };
}

function getMemory(world, dice, seen) {
  const { token, memory, situation } = dice.aim();
  if (!memory) return;
  const isShown = owns(token, memory) || borrowedBy(world, token, situation, memory).length > 0;
  const excuse = keysTo(world, token, memory).length > 0 ? 'anchor_required' : 'not_found';
  const refusal = mayDeclare(world, token, situation.project) ? !isShown && excuse : 'not_found';
  seen('opened in the wrong situation', refusal === 'anchor_required');
  return {
    token,
    args: { memory_id: memory.id, ...declaring(situation) },
    refusals: [refusal],
    onAnswer: (answer) => sameMemories(token, [answer], [memory]),
  };
}

function getUnacceptedItem(world, dice) {
  const recap = dice.pick(world.recaps);
  const item = recap?.items.find(({ status }) => status !== 'accepted');
  if (!item) return;
  const token = dice.tokenOf(dice.pick([recap.author, recap.receiver]));
  return { token, args: { memory_id: item.id }, refusals: ['not_found'] };
}

function listMemories(world, dice) {
  const token = dice.anyToken();
  const project = dice.maybe(30, world.projects);
  const status = dice.maybe(40, ['any']);
  const isListed = (memory) => (status || memory.current) && (!project || memory.project === project);
  return {
    token,
    args: { status, project_id: project?.id },
    send: allPages('list_memories', 'memories'),
    onAnswer: (memories) => sameMemories(token, memories, ownMemories(world, token).filter(isListed)),
  };
}

function listEntities(world, dice) {
  const token = dice.anyToken();
  return {
    token,
    send: allPages('list_entities', 'entities'),
    onAnswer(entities) {
      const texts = ownMemories(world, token).flatMap(({ current, content }) => (current ? content : []));
      const mentions = (name) =>
        texts.filter((text) => text.toLowerCase().includes(name.toLowerCase())).length;
      for (const { name } of entities) ok(mentions(name) > 0, `No memory of the caller mentions ${name}.`);
      sameSet(
        entities
          .filter(({ name }) => TOPICS.includes(name))
          .map(({ name, memory_count }) => [name, memory_count]),
        TOPICS.filter(mentions).map((name) => [name, mentions(name)]),
      );
    },
  };
}

export default [
  { verb: 'recall', weight: 60, plan: recall },
  { verb: 'get_memory', weight: 22, plan: getMemory },
  { verb: 'get_memory', weight: 2, plan: getUnacceptedItem },
  { verb: 'list_memories', weight: 4, plan: listMemories },
  { verb: 'list_entities', weight: 4, plan: listEntities },
];
