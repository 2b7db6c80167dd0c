import {
  defineQuery,
  Flag,
  Handles,
  ObjectList,
  Page,
  PageArgs,
  pageInCreationOrder,
  Text,
  TextList,
  type Call,
} from '#verbs';
import { PoolRow } from '../rows.js';

export class Pool {
  @Text() pool_id!: string;
  @Text({ optional: true }) name?: string;
  @TextList() project_ids!: string[];
  @Flag({ optional: true }) dissolved?: boolean;
}

export const poolView = ({ id, name, project_ids, dissolved }: PoolRow): Pool => ({
  pool_id: id,
  name: name ?? undefined,
  project_ids,
  dissolved: dissolved || undefined,
});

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

@Handles(ListPools)
export class ListPoolsHandler {
  async execute({ scene, args }: Call<PageArgs>): Promise<PoolList> {
    const query = scene.sql.createQueryBuilder(PoolRow, 'pool').where({ owner_id: scene.actor.id });
    const { rows, page } = await pageInCreationOrder(query, args);
    return { pools: rows.map(poolView), ...page };
  }
}
