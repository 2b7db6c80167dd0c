import { CommandHandler } from '@nestjs/cqrs';
import {
  contentHash,
  demandOwnVersion,
  loadTwins,
  MEMORY_BYTES,
  Presenter,
  Rescoped,
  TITLE_BYTES,
} from '#memory';
import { carryForward, grantsOfMemory } from '#sharing';
import { defineCommand, Flag, Text, Time, Writer, type Call } from '#verbs';
import { ChangeArgs } from './change-args.js';
import { revise } from './decisions.js';

export class ReviseMemoryArgs extends ChangeArgs {
  @Text({ maxBytes: MEMORY_BYTES, about: 'The whole new fact.' }) content!: string;
  @Text({ optional: true, maxBytes: TITLE_BYTES, about: 'Default: the old one.' }) title?: string;
  @Time({ optional: true, about: 'When it changed. Default now.' }) valid_from?: string;
  @Time({ optional: true }) valid_to?: string;
  @Flag({ optional: true, about: 'false: grantees of this one memory do not get the new version.' })
  carry_grants?: boolean;
}

export const ReviseMemory = defineCommand({
  name: 'revise_memory',
  route: 'POST /v1/memories/{memory_id}/revise',
  title: 'Revise a memory',
  description:
    'Replaces a memory that is outdated or wrong by a new version with a new id. The old one stays in its history.',
  authority: 'write',
  args: ReviseMemoryArgs,
  answer: Rescoped,
  tool: {},
});

@CommandHandler(ReviseMemory)
export class ReviseMemoryHandler {
  constructor(
    private readonly writer: Writer,
    private readonly presenter: Presenter,
  ) {}

  async execute(call: Call<ReviseMemoryArgs>): Promise<Rescoped> {
    const { args } = call;
    const { result: id, revision } = await this.writer.write(call, async (scene) => {
      const { version, lineage } = await demandOwnVersion(scene, args.memory_id);
      const twins = await loadTwins(scene, [{ content_hash: contentHash(args.content) }]);
      const { successor, events } = revise(args, version, lineage, twins, scene.now);
      const grants = events.length > 0 ? await grantsOfMemory(scene, version.id) : [];
      return {
        events: [...events, ...carryForward(scene.actor, grants, successor.id, args.carry_grants)],
        result: successor.id,
      };
    });
    return (await this.presenter.showWithAudience(call, [id], revision))[0];
  }
}
