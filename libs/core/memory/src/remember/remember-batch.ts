import { Inject } from '@nestjs/common';
import type { NewEvent } from '#event-log';
import { Refusal } from '#kernel';
import {
  claimOf,
  demandSameRequest,
  firstAnswers,
  Handles,
  requestAnswered,
  Writer,
  type Call,
  type Claim,
  type Outcome,
  type Scene,
} from '#verbs';
import { ContradictionSource } from '../contradictions.js';
import { ownMemories } from '../gate.js';
import { Presenter } from '../presenter.js';
import { Situations, type AnchorResolver } from '../situations.js';
import { Replacer } from './replacing.js';
import { CITABLE_EVENTS, demandCitable, type CitableEvents } from './sources.js';
import { noteMade, present, statementsOf, store, type Made, type Stored, type Told } from './storing.js';
import { Remember, RememberBatch, type RememberBatchArgs, type RememberedBatch } from './verbs.js';

/** An item's idempotency key works as it would on a call of its own. */
async function decideBatch(
  scene: Scene,
  call: Call<RememberBatchArgs>,
  statements: Told[],
  resolver: AnchorResolver,
  replacer: Replacer,
): Promise<Outcome<Stored[]>> {
  const items = call.args.memories;
  const claims = items.map((args) => claimOf({ ...call, verb: Remember.declaration, args }));
  const answered: Map<string, Claim & { result: Stored }> = await firstAnswers<Stored>(
    scene.sql,
    scene.actor.id,
    claims.filter((claim) => claim !== undefined),
  );
  const batchClaim = claimOf(call);
  const twins = await ownMemories(scene).twinsOf(statements);
  const writes: NewEvent[] = [];
  const receipts: NewEvent[] = [];

  const decideItem = async (at: number): Promise<Stored> => {
    const claim = claims[at];
    const first = claim && answered.get(claim.key);
    if (claim && claim.key === batchClaim?.key) demandSameRequest(claim, batchClaim);
    if (claim && first) {
      demandSameRequest(claim, first);
      return first.result;
    }
    const anchors = await resolver.anchorsOf(items[at]);
    const { events, result } = store(scene, statements[at], anchors, twins, replacer);
    writes.push(...events);
    if (claim) {
      answered.set(claim.key, { ...claim, result });
      receipts.push(requestAnswered(scene.actor.id, claim, { result }, [result.id]));
    }
    return result;
  };

  const result: Stored[] = [];
  try {
    for (const at of items.keys()) result.push(await decideItem(at));
  } catch (error) {
    throw error instanceof Refusal
      ? new Refusal(error.code, `memories[${result.length}]: ${error.message}`)
      : error;
  }
  return { events: [...resolver.prerequisites, ...writes, ...receipts], result };
}

@Handles(RememberBatch)
export class RememberBatchHandler {
  constructor(
    private readonly writer: Writer,
    private readonly presenter: Presenter,
    private readonly situations: Situations,
    private readonly contradictions: ContradictionSource,
    @Inject(CITABLE_EVENTS) private readonly citable: CitableEvents,
  ) {}

  async execute(call: Call<RememberBatchArgs>): Promise<RememberedBatch> {
    await demandCitable(this.citable, call.scene, call.args.memories);
    const statements = await statementsOf(call.args.memories);
    const made: Made = new Map();
    const answer = await this.writer.write(call, async (scene) => {
      const resolver = this.situations.anchorsFor(scene, call);
      const replacer = await Replacer.for(scene, this.contradictions, statements);
      const outcome = await decideBatch(scene, call, statements, resolver, replacer);
      noteMade(made, outcome.events, scene);
      return outcome;
    });
    return { memories: await present(this.presenter, call, answer, made) };
  }
}
