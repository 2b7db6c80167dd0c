import { QueryHandler } from '@nestjs/cqrs';
import { queryRecords } from '#event-log';
import { UsageRecorder } from '#usage';
import { Choice, defineQuery, isId, ObjectList, Page, PageArgs, Pager, Text, Whole, type Call } from '#verbs';
import { STATUSES, type Status, type StoredMemory } from '../memory.js';
import { Presenter } from '../presenter.js';
import { STATE_COLUMNS } from '../projection.js';
import { TEXT_COLUMNS } from '../queries.js';
import { RINGS, type Ring } from '../rings.js';
import { Memory } from '../views.js';
import { isOwn, withinPins } from '../visibility.js';

/** What each sort orders by, from the top down. Ties go to the newer memory. */
const RANKS = { recency: undefined, importance: 'm.importance', recall_count: 'coalesce(u.recall_count, 0)' };

export class ListMemoriesArgs extends PageArgs {
  @Choice(RINGS, { optional: true }) scope?: Ring;
  @Text({ optional: true }) task_id?: string;
  @Text({ optional: true }) context_id?: string;
  @Text({ optional: true }) project_id?: string;
  @Choice([...STATUSES, 'any'], { optional: true, about: 'Default: current.' }) status?: Status | 'any';
  @Choice(Object.keys(RANKS), { optional: true, about: 'Default: recency.' }) sort?: keyof typeof RANKS;
}

export class ListedMemory extends Memory {
  @Whole() recall_count!: number;
}

export class MemoryList extends Page {
  @ObjectList(ListedMemory) memories!: ListedMemory[];
}

export const ListMemories = defineQuery({
  name: 'list_memories',
  route: 'GET /v1/memories',
  title: 'List my memories',
  description:
    'Pages through your own memories, of every ring unless filtered. To search by relevance, use recall.',
  authority: 'read',
  args: ListMemoriesArgs,
  answer: MemoryList,
  tool: {},
});

type Row = StoredMemory & { recall_count: number };

function fetchPage({ scene, args }: Call<ListMemoriesArgs>, pager: Pager): Promise<Row[]> {
  const parameters: unknown[] = [];
  const bind = (value: unknown): string => `$${parameters.push(value)}`;
  const owner = bind(scene.actor.id);
  const { scope, task_id, context_id, project_id, status = 'current', sort = 'recency' } = args;
  const conditions = Object.entries({
    scope,
    task_id,
    context_id,
    project_id,
    status: status === 'any' ? undefined : status,
  })
    .filter(([, value]) => value !== undefined)
    .map(([column, value]) => `AND m.${column} = ${bind(value)}`);

  const rank = RANKS[sort];
  if (pager.after) {
    const [, lastRank, lastId] = pager.after;
    const lastRevision = `(SELECT revision FROM memories WHERE id = ${bind(lastId)} AND owner_id = ${owner})`;
    conditions.push(
      rank
        ? `AND (${rank}, m.revision) < (${bind(lastRank)}::float8, ${lastRevision})`
        : `AND m.revision < ${lastRevision}`,
    );
  }
  return queryRecords(
    scene.sql,
    `SELECT ${TEXT_COLUMNS}, ${STATE_COLUMNS}, ${RANKS.recall_count} AS recall_count
     FROM memories m LEFT JOIN memory_uses u ON u.reader_id = m.owner_id AND u.memory_id = m.id
     WHERE m.owner_id = ${owner} AND ${withinPins(bind(scene.actor.token.projectIds ?? null))} ${conditions.join(' ')}
     ORDER BY ${rank ? `${rank} DESC,` : ''} m.revision DESC LIMIT ${bind(pager.fetchCount)}`,
    parameters,
  );
}

@QueryHandler(ListMemories)
export class ListMemoriesHandler {
  constructor(
    private readonly usage: UsageRecorder,
    private readonly presenter: Presenter,
  ) {}

  async execute(call: Call<ListMemoriesArgs>): Promise<MemoryList> {
    const { sort = 'recency' } = call.args;
    const pager = new Pager(call.args, [(part) => part === sort, Number.isFinite, isId]);
    await this.usage.flush();
    const fetched = (await fetchPage(call, pager)).filter((row) => isOwn(call.scene.actor, row));
    const { rows, page } = pager.cut(fetched, (row) => [sort, sort === 'recency' ? 0 : row[sort], row.id]);
    const views = await this.presenter.show(call, rows);
    return { memories: views.map((view, at) => ({ ...view, recall_count: rows[at].recall_count })), ...page };
  }
}
