import { Merge, mergeView, pageOfMerges } from '#memory';
import { defineQuery, Handles, ObjectList, Page, PageArgs, type Call } from '#verbs';

export class MergeList extends Page {
  @ObjectList(Merge) merges!: Merge[];
}

export const ListMerges = defineQuery({
  name: 'list_merges',
  route: 'GET /v1/entity-merges',
  title: 'List merges',
  description: 'Lists your merges of entities, undone ones too.',
  authority: 'read_account',
  args: PageArgs,
  answer: MergeList,
});

@Handles(ListMerges)
export class ListMergesHandler {
  async execute({ scene, args }: Call<PageArgs>): Promise<MergeList> {
    const { rows, page } = await pageOfMerges(scene, args);
    return { merges: rows.map(mergeView), ...page };
  }
}
