import { defineQuery, Handles, ObjectList, Page, PageArgs, pageInCreationOrder, type Call } from '#verbs';
import { PoolRow } from '../rows.js';
import { Pool, poolView } from './views.js';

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
