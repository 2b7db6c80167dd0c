import { ok } from 'node:assert';
import { declaring, idsOf, same, sameMemories, sameSet } from '../answers.js';
import { recall } from '../checks/memories.js';
import { aimed } from '../focus.js';
import {
  hasPassed,
  isEligible,
  isSensitive,
  lacksAnchor,
  moved,
  NEEDS,
  ownMemories,
  owns,
  recapRefusals,
  RINGS,
  twinOf,
} from '../model.js';
import { destinationOf } from '../repository-model.js';
import { from } from '../time.js';

const isPending = ({ status }) => status === 'pending';
const contradicts = (items, decision) => items.some((item) => !isPending(item) && item.status !== decision);
const openRecap = (world, dice) => dice.mostly(world.recaps, ({ items }) => items.some(isPending), 70);

const gathered = (world, token, { task, context, project }) =>
  ownMemories(world, token)
    .filter(
      (memory) =>
        memory.current &&
        !hasPassed(world, memory.endsAt) &&
        (task ? memory.task === task : memory.context === context),
    )
    .filter((memory) => !project || !memory.project || memory.project === project);

const lastEndOf = (sources) =>
  sources.length > 0 && sources.every(({ endsAt }) => endsAt !== undefined)
    ? Math.max(...sources.map(({ endsAt }) => endsAt))
    : undefined;

function suggest(world, dice, seen) {
  const token = dice.tokenOf(dice.pick(world.principals), NEEDS.share);
  const receiver = dice.mostly(world.principals, isEligible);
  const secret = dice.maybe(50, ownMemories(world, token).filter(isSensitive));
  const situation = dice.byRepository(secret ?? dice.situation(token));
  const destination = destinationOf(world, token, situation);
  const { project } = destination;
  const crosses = receiver !== token.principal;
  const gathers = (situation.task || situation.context) && dice.chance(50);
  const found = gathers ? gathered(world, token, { ...situation, project }) : [];
  const sources = found.filter((memory) => !crosses || !isSensitive(memory)).map((memory) => ({ ...memory }));
  const contents = gathers
    ? [...new Set(sources.map(({ content }) => content))]
    : [dice.content(), dice.content()];
  return {
    token,
    needs: crosses ? 'share' : 'write',
    args: {
      items: gathers ? undefined : contents,
      hand_off_to: crosses ? receiver.id : undefined,
      ...declaring(situation),
    },
    destination,
    refusals: [
      crosses && !world.sharing && 'sharing_disabled',
      crosses && !isEligible(receiver) && 'grantee_not_eligible',
      destination.refusal,
      contents.length === 0 && 'invalid_argument',
    ],
    onAnswer({ recap_id: id, memory_ids: ids }) {
      same(ids.length, contents.length);
      seen('secret left out of a hand-off', sources.length < found.length);
      const items = contents.map((content, at) => ({
        id: ids[at],
        content,
        status: 'pending',
        evidence: idsOf(sources.filter((source) => source.content === content)),
        endsAt: lastEndOf(sources.filter((source) => source.content === content)),
        proposed: from(world),
      }));
      world.recaps.push({
        id,
        author: token.principal,
        receiver,
        project,
        sources,
        items,
      });
    },
  };
}

function accept(world, recap, item, place, answer) {
  const memory = {
    ...place,
    id: item.id,
    owner: recap.receiver,
    content: item.content,
    current: true,
    endsAt: item.endsAt,
    spells: (hasPassed(world, item.endsAt) ? item.proposed : from(world)).map((spell) => ({
      ...spell,
      endsAt: item.endsAt,
    })),
  };
  const isReflection = recap.author === recap.receiver;
  const twin = twinOf(
    world,
    memory,
    world.memories.filter(({ sender }) => isReflection || sender === recap.author),
  );
  if (!twin) world.memories.push({ ...memory, sender: recap.author, lentTo: new Set() });
  Object.assign(item, { status: 'accepted', memory: twin ?? world.memories.at(-1) });
  if (isReflection) return;
  const granted = answer.grant_backs.find(
    ({ grant_id, memory_id }) => memory_id === item.memory.id && !idsOf(world.grants).includes(grant_id),
  );
  ok(granted, `Item ${item.id} was not granted back.`);
  const sides = { grantor: recap.receiver, grantee: recap.author };
  world.grants.push({
    id: granted.grant_id,
    ...sides,
    memory: item.memory,
    madeIn: place.project,
    isGrantBack: true,
  });
}

/** `choose` gives the items to accept and to reject, and the arguments that say so. */
const reviewOf = (choose) => (world, dice, seen) => {
  const recap = openRecap(world, dice);
  if (!recap) return;
  const token = dice.tokenOf(dice.chance(92) ? recap.receiver : recap.author);
  const { accepted, rejected, args } = choose(recap.items, dice);
  const situation = dice.situation(token, 25);
  const destination = destinationOf(world, token, situation);
  const asked = dice.maybe(30, RINGS);
  const place = moved({ project: recap.project }, asked, situation);
  place.ring ??= place.project ? 'project' : 'user';
  const unopened = recapRefusals(world, token, recap);
  return {
    token,
    needs: 'write',
    args: { recap_id: recap.id, owner_scope: asked, ...args, ...declaring(situation) },
    destination: [...accepted, ...rejected].some(isPending) ? destination : undefined,
    refusals:
      unopened.length > 0
        ? unopened
        : [
            token.principal !== recap.receiver && 'forbidden',
            destination.refusal,
            asked === 'task' && recap.author !== recap.receiver && 'invalid_argument',
            (contradicts(accepted, 'accepted') || contradicts(rejected, 'rejected')) && 'conflict',
            accepted.some(isPending) && lacksAnchor(place) && 'anchor_required',
          ],
    onAnswer(answer) {
      seen('item accepted', accepted.some(isPending));
      seen('item rejected', rejected.some(isPending));
      for (const item of accepted.filter(isPending)) accept(world, recap, item, place, answer);
      if (answer.grant_backs.length > 0) world.script.push(aimed(dice.aim(world.grants.at(-1)), recall));
      for (const item of rejected) item.status = 'rejected';
      const memories = accepted.map(({ memory }) => memory);
      sameMemories(
        token,
        answer.memories,
        memories.filter((memory) => owns(token, memory)),
      );
    },
  };
};

function itemByItem(items, dice) {
  const named = [...new Set([dice.mostly(items, isPending), dice.mostly(items, isPending)])];
  const accepted = dice.some(named, 60);
  const rejected = named.filter((item) => !accepted.includes(item));
  return { accepted, rejected, args: { accept: idsOf(accepted), reject: idsOf(rejected) } };
}

function allAtOnce(items) {
  const wanted = items.some(isPending) ? 'pending' : 'accepted';
  return { accepted: items.filter(({ status }) => status === wanted), rejected: [] };
}

function withdraw(world, dice) {
  const recap = openRecap(world, dice);
  if (!recap) return;
  const token = dice.tokenOf(dice.chance(88) ? recap.author : recap.receiver);
  const named = dice.chance(60) ? [dice.pick(recap.items)] : undefined;
  const unopened = recapRefusals(world, token, recap);
  return {
    token,
    needs: 'write',
    args: { recap_id: recap.id, memory_ids: named && idsOf(named) },
    refusals:
      unopened.length > 0
        ? unopened
        : [
            token.principal !== recap.author && 'forbidden',
            named && contradicts(named, 'withdrawn') && 'conflict',
          ],
    onAnswer(answer) {
      for (const item of named ?? recap.items.filter(isPending)) item.status = 'withdrawn';
      sameSet(
        answer.items.map(({ memory_id, status }) => [memory_id, status]),
        recap.items.map(({ id, status }) => [id, status]),
      );
    },
  };
}

export default [
  { verb: 'suggest_memories', weight: 11, plan: suggest },
  { verb: 'review_recap', weight: 9, plan: reviewOf(itemByItem) },
  { verb: 'accept_memories', weight: 3, plan: reviewOf(allAtOnce) },
  { verb: 'withdraw_recap', weight: 3, plan: withdraw },
];
