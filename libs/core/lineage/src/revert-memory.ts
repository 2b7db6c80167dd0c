import type { NewEvent } from '#event-log';
import { GrantSource, ownMemories, Presenter, Rescoped } from '#memory';
import { carryBack, grantsOfMemory } from '#sharing';
import { defineCommand, demand, Handles, Writer, type Call, type Scene } from '#verbs';
import { revert, type End } from './decisions.js';
import { EndArgs } from './change-args.js';
import { ownEndOf } from './own-ends.js';

export const RevertMemory = defineCommand({
  name: 'revert_memory',
  route: 'POST /v1/memories/{memory_id}/revert',
  title: 'Restore a version',
  description:
    'Makes a retired version current again, and retires the present one. See get_memory with history.',
  authority: 'write',
  args: EndArgs,
  answer: Rescoped,
  tool: { idempotent: true },
});

/** The events that make one of the caller's versions current again. */
export async function restoration(
  scene: Scene,
  grants: GrantSource,
  id: string,
  asked: End & { reason?: string } = {},
): Promise<NewEvent[]> {
  const { version, lineage } = await ownMemories(scene).demandVersion(id);
  const ownEnd = await ownEndOf(scene.sql, version);
  const twins = await ownMemories(scene).twinsOf([version]);
  const events = revert(asked, version, ownEnd, lineage, twins, scene.now);
  if (events.length === 0) return events;

  const present = lineage.find((other) => other.status === 'current' && other.id !== id);
  const carried = present ? carryBack(await grantsOfMemory(scene, present.id), id) : [];
  const { standing } = await grants.by(scene);
  const alreadyReading = present ? standing.covering(present) : [];
  const gainsReader = standing
    .covering({ ...version, status: 'current' })
    .some((grant) => !alreadyReading.includes(grant));
  if (gainsReader || carried.length > 0) demand(scene.actor, 'share');
  return [...events, ...carried];
}

@Handles(RevertMemory)
export class RevertMemoryHandler {
  constructor(
    private readonly writer: Writer,
    private readonly presenter: Presenter,
    private readonly grants: GrantSource,
  ) {}

  async execute(call: Call<EndArgs>): Promise<Rescoped> {
    const { memory_id: id } = call.args;
    const { revision } = await this.writer.record(
      call,
      async (scene) => await restoration(scene, this.grants, id, call.args),
    );
    return (await this.presenter.showWithAudience(call, [id], revision))[0];
  }
}
