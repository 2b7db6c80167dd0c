import { Memory, ownMemories, Presenter } from '#memory';
import { defineCommand, Handles, Time, Writer, type Call } from '#verbs';
import { ChangeArgs } from './change-args.js';
import { forget } from './decisions.js';

export class ForgetMemoryArgs extends ChangeArgs {
  @Time({ optional: true, about: 'When it ended. Default now.' }) valid_to?: string;
}

export const ForgetMemory = defineCommand({
  name: 'forget_memory',
  route: 'POST /v1/memories/{memory_id}/forget',
  title: 'Forget a memory',
  description: 'Stops a memory from being recalled. Its text is kept, and revert_memory brings it back.',
  authority: 'write',
  args: ForgetMemoryArgs,
  answer: Memory,
  tool: { destructive: true, idempotent: true },
});

@Handles(ForgetMemory)
export class ForgetMemoryHandler {
  constructor(
    private readonly writer: Writer,
    private readonly presenter: Presenter,
  ) {}

  async execute(call: Call<ForgetMemoryArgs>): Promise<Memory> {
    const { args } = call;
    const { revision } = await this.writer.record(call, async (scene) => {
      const { version, lineage } = await ownMemories(scene).demandVersion(args.memory_id);
      return forget(args, version, lineage, scene.now);
    });
    return (await this.presenter.showOwn(call, [args.memory_id], revision))[0];
  }
}
