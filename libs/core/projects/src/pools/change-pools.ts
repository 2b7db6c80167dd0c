import { notFound } from '#kernel';
import { defineCommand, Handles, Text, TextList, WriteArgs, Writer, type Call, type Scene } from '#verbs';
import { demandJoined } from '../queries.js';
import { PoolRow, type ProjectRow } from '../rows.js';
import { createPool, dissolvePool } from './decisions.js';
import { Pool, poolView } from './list-pools.js';

async function ownPool({ sql, actor }: Scene, id: string): Promise<PoolRow> {
  const pool = await sql.findOneBy(PoolRow, { id, owner_id: actor.id });
  if (!pool) throw notFound('pool', id);
  return pool;
}

export class CreatePoolArgs extends WriteArgs {
  @TextList({ maxItems: 100, about: 'Two or more projects that you own.' }) project_ids!: string[];
  @Text({ optional: true }) name?: string;
}

export const CreatePool = defineCommand({
  name: 'create_pool',
  route: 'POST /v1/pools',
  title: 'Pool projects',
  description:
    'Makes declaring one of the projects count as declaring the others that the caller may declare. It grants nothing.',
  authority: 'manage',
  args: CreatePoolArgs,
  answer: Pool,
});

@Handles(CreatePool)
export class CreatePoolHandler {
  constructor(private readonly writer: Writer) {}

  async execute(call: Call<CreatePoolArgs>): Promise<Pool> {
    const { result: id } = await this.writer.write(call, async (scene) => {
      const projects: ProjectRow[] = [];
      for (const projectId of new Set(call.args.project_ids))
        projects.push(await demandJoined(scene, projectId));
      const created = createPool(scene.actor, projects, call.args.name);
      return { events: [created], result: created.subject };
    });
    return poolView(await ownPool(call.scene, id));
  }
}

export class DissolvePoolArgs extends WriteArgs {
  @Text() pool_id!: string;
}

export const DissolvePool = defineCommand({
  name: 'dissolve_pool',
  route: 'POST /v1/pools/{pool_id}/dissolve',
  title: 'Dissolve a pool',
  description: 'Makes the projects of a pool separate again, at once.',
  authority: 'manage',
  args: DissolvePoolArgs,
  answer: Pool,
});

@Handles(DissolvePool)
export class DissolvePoolHandler {
  constructor(private readonly writer: Writer) {}

  async execute(call: Call<DissolvePoolArgs>): Promise<Pool> {
    const { pool_id: id } = call.args;
    await this.writer.record(call, async (scene) => dissolvePool(await ownPool(scene, id)));
    return poolView(await ownPool(call.scene, id));
  }
}
