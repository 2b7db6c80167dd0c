import { QueryHandler } from '@nestjs/cqrs';
import { defineQuery, isId, ObjectList, Page, PageArgs, Pager, Text, Whole, type Call } from '#verbs';
import { ReaderIndexes } from '../recalling/reader-indexes.js';

export class ListEntitiesArgs extends PageArgs {
  @Text({ optional: true, about: 'Only names that contain this, in any case.' }) query?: string;
}

export class ListedEntity {
  @Text() entity_id!: string;
  @Text() name!: string;
  @Whole() memory_count!: number;
}

export class EntityList extends Page {
  @ObjectList(ListedEntity) entities!: ListedEntity[];
}

export const ListEntities = defineQuery({
  name: 'list_entities',
  route: 'GET /v1/entities',
  title: 'List entities',
  description: 'Lists the entities of your own current memories, the most mentioned first.',
  authority: 'read',
  args: ListEntitiesArgs,
  answer: EntityList,
});

type Key = [count: number, id: string];
const compare = ([countA, idA]: Key, [countB, idB]: Key): number =>
  countB - countA || Number(idA > idB) - Number(idA < idB);

@QueryHandler(ListEntities)
export class ListEntitiesHandler {
  constructor(private readonly indexes: ReaderIndexes) {}

  async execute({ scene, args }: Call<ListEntitiesArgs>): Promise<EntityList> {
    const pager = new Pager(args, [Number.isInteger, isId]);
    const wanted = args.query?.normalize().toLowerCase() ?? '';
    const matching = (await this.indexes.of(scene))
      .ownEntities(scene)
      .filter(({ name }) => name.normalize().toLowerCase().includes(wanted))
      .filter(({ count, id }) => !pager.after || compare([count, id], pager.after as Key) > 0)
      .sort((a, b) => compare([a.count, a.id], [b.count, b.id]));
    const { rows, page } = pager.cut(matching, ({ count, id }) => [count, id]);
    return {
      entities: rows.map(({ id, name, count }) => ({ entity_id: id, name, memory_count: count })),
      ...page,
    };
  }
}
