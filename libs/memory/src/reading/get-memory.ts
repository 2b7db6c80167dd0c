import { QueryHandler } from '@nestjs/cqrs';
import { notFound } from '#kernel';
import { defineQuery, Text, type Call } from '#verbs';
import { Presenter } from '../presenter.js';
import { loadMemories } from '../queries.js';
import { SituationArgs, viewerOf } from '../situation.js';
import { Memory } from '../views.js';
import { accessTo } from '../visibility.js';

export class GetMemoryArgs extends SituationArgs {
  @Text() memory_id!: string;
}

export const GetMemory = defineQuery({
  name: 'get_memory',
  route: 'GET /v1/memories/{memory_id}',
  title: 'Open a memory',
  description: 'Gives one memory by its id. Your own need no situation, whatever their ring.',
  authority: 'read',
  args: GetMemoryArgs,
  answer: Memory,
  tool: {},
});

@QueryHandler(GetMemory)
export class GetMemoryHandler {
  constructor(private readonly presenter: Presenter) {}

  async execute(call: Call<GetMemoryArgs>): Promise<Memory> {
    const { scene, args } = call;
    const viewer = await viewerOf(call);
    const [memory] = await loadMemories(scene.sql, [args.memory_id], scene.revision);
    if (!memory || !accessTo(memory, viewer)) throw notFound('memory', args.memory_id);
    return (await this.presenter.show(call, [memory]))[0];
  }
}
