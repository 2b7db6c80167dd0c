import { CommandHandler, QueryHandler } from '@nestjs/cqrs';
import { forbidden, invalidArgument, newId, notFound } from '#kernel';
import {
  defineCommand,
  defineQuery,
  demand,
  Flag,
  ObjectList,
  Page,
  PageArgs,
  pageInCreationOrder,
  Text,
  TextList,
  WriteArgs,
  Writer,
} from '#verbs';
import type { Actor, Call, Scene } from '#verbs';
import type { PoolCreated, PoolDissolved } from './events.js';
import { demandJoined } from './queries.js';
import { PoolRow, type ProjectRow } from './rows.js';

export class Pool {
  @Text() pool_id!: string;
  @Text({ optional: true }) name?: string;
  @TextList() project_ids!: string[];
  @Flag({ optional: true }) dissolved?: boolean;
}

const poolView = ({ id, name, project_ids, dissolved }: PoolRow): Pool => ({
  pool_id: id,
  name: name ?? undefined,
  project_ids,
  dissolved: dissolved || undefined,
});

async function ownPool({ sql, actor }: Scene, id: string): Promise<PoolRow> {
  const pool = await sql.findOneBy(PoolRow, { id, owner_id: actor.id });
  if (!pool) throw notFound('pool', id);
  return pool;
}

function createPool(actor: Actor, projects: ProjectRow[], name?: string): PoolCreated {
  demand(actor, 'share');
  if (projects.length < 2)
    throw invalidArgument('A pool needs two different projects. Add one to project_ids.');
  const foreign = projects.find(({ owner_id }) => owner_id !== actor.id);
  if (foreign) throw forbidden(`Only its owner can pool ${foreign.id}. Leave it out.`);
  return {
    type: 'pool.created',
    subject: newId('pool'),
    owner: actor.id,
    data: { project_ids: projects.map(({ id }) => id) },
    text: { name },
  };
}

const dissolvePool = (pool: PoolRow): PoolDissolved[] =>
  pool.dissolved ? [] : [{ type: 'pool.dissolved', subject: pool.id, owner: pool.owner_id, data: {} }];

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

@CommandHandler(CreatePool)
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

@CommandHandler(DissolvePool)
export class DissolvePoolHandler {
  constructor(private readonly writer: Writer) {}

  async execute(call: Call<DissolvePoolArgs>): Promise<Pool> {
    const { pool_id: id } = call.args;
    await this.writer.write(call, async (scene) => ({
      events: dissolvePool(await ownPool(scene, id)),
      result: null,
    }));
    return poolView(await ownPool(call.scene, id));
  }
}

export class PoolList extends Page {
  @ObjectList(Pool) pools!: Pool[];
}

export const ListPools = defineQuery({
  name: 'list_pools',
  route: 'GET /v1/pools',
  title: 'List pools',
  description: 'Lists the pools that you made, dissolved ones too.',
  authority: 'read_account',
  args: PageArgs,
  answer: PoolList,
});

@QueryHandler(ListPools)
export class ListPoolsHandler {
  async execute({ scene, args }: Call<PageArgs>): Promise<PoolList> {
    const query = scene.sql.createQueryBuilder(PoolRow, 'pool').where({ owner_id: scene.actor.id });
    const { rows, page } = await pageInCreationOrder(query, args);
    return { pools: rows.map(poolView), ...page };
  }
}
