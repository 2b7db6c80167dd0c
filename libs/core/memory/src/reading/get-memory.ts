import { notFound, Refusal } from '#kernel';
import { defineQuery, Flag, Handles, ObjectList, Text, type Call } from '#verbs';
import { visibleMemories } from '../gate.js';
import { recallWith } from '../grants.js';
import { Presenter } from '../presenter.js';
import { lineageOf } from '../queries.js';
import { SituationArgs } from '../situation.js';
import { Situations } from '../situations.js';
import { Memory } from '../views.js';
import { accessTo, grantsOver, isOwn } from '../visibility.js';
import { Version, withPastBeliefs } from './history.js';

export class GetMemoryArgs extends SituationArgs {
  @Text() memory_id!: string;
  @Flag({ optional: true, about: 'Adds every version of a memory of your own.' }) history?: boolean;
}

export class OpenedMemory extends Memory {
  @ObjectList(Version, { optional: true, about: 'Oldest first.' }) history?: Version[];
}

export const GetMemory = defineQuery({
  name: 'get_memory',
  route: 'GET /v1/memories/{memory_id}',
  title: 'Open a memory',
  description:
    'Gives one memory by its id. Your own need no situation, whatever their ring; a borrowed one needs its own.',
  authority: 'read',
  args: GetMemoryArgs,
  answer: OpenedMemory,
  tool: {},
});

@Handles(GetMemory)
export class GetMemoryHandler {
  constructor(
    private readonly presenter: Presenter,
    private readonly situations: Situations,
  ) {}

  async execute(call: Call<GetMemoryArgs>): Promise<OpenedMemory> {
    const { scene, args } = call;
    const viewer = await this.situations.viewerOf(call);
    const anywhere = visibleMemories(scene, { grants: viewer.grants, situation: 'any' });
    const [memory] = await anywhere.withIds([args.memory_id], scene.revision);
    if (!memory) throw notFound('memory', args.memory_id);
    if (!accessTo(memory, viewer)) {
      const [grant] = grantsOver(memory, viewer);
      const declaration = JSON.stringify(recallWith(grant, memory));
      throw new Refusal(
        'anchor_required',
        `This memory is shared with you, but not in this situation. Declare ${declaration}.`,
      );
    }
    const [view] = await this.presenter.show(call, [memory]);
    if (!args.history || view.via !== 'own') return view;
    const ids = (await lineageOf(scene.sql, memory))
      .filter((version) => isOwn(scene.actor, version))
      .map(({ id }) => id);
    return {
      ...view,
      history: await withPastBeliefs(scene, await this.presenter.showOwn(call, ids, scene.revision)),
    };
  }
}
