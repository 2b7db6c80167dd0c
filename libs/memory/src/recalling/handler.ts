import { QueryHandler } from '@nestjs/cqrs';
import { invalidArgument, newId } from '#kernel';
import { VISIBLE } from '#recall';
import { UsageRecorder } from '#usage';
import type { Call } from '#verbs';
import { LATEST, loadMemories } from '../queries.js';
import { viewerOf } from '../situation.js';
import { memoryView } from '../views.js';
import { describeElsewhere } from './elsewhere.js';
import { markOf } from './outlook.js';
import { ReaderIndexes } from './reader-indexes.js';
import { DEFAULT_RESULTS, MAX_RESULTS, Recall, type RecallArgs, type Recalled } from './verb.js';

@QueryHandler(Recall)
export class RecallHandler {
  constructor(
    private readonly indexes: ReaderIndexes,
    private readonly usage: UsageRecorder,
  ) {}

  async execute(call: Call<RecallArgs>): Promise<Recalled> {
    const { scene, args } = call;
    const { query, entity_ids: entityIds, limit = DEFAULT_RESULTS, reinforce = true } = args;
    if (query === undefined && !entityIds?.length) {
      throw invalidArgument(
        'Pass query, entity_ids or both. To browse without a question, use list_memories.',
      );
    }
    const { notice, ...viewer } = await viewerOf(call);
    const viewpoint = { ...viewer, rings: args.rings?.length ? args.rings : undefined };
    const reader = await this.indexes.of(scene);
    const { index, ids, standings } = reader.catalogue;

    const outlook = reader.outlookFrom(viewpoint, Date.parse(scene.now));
    const found = index.search({ text: query, entityIds, limit: Math.min(limit, MAX_RESULTS) }, outlook);
    const elsewhere = describeElsewhere(found.elsewhere.map((slot) => standings[slot]));
    const scores = new Map(found.hits.map(({ slot, score }) => [ids[slot], score]));

    // The index only proposes. What is shown is judged again on the stored row.
    const memories = (await loadMemories(scene.sql, [...scores.keys()], LATEST))
      .filter((memory) => markOf(memory, viewpoint) === VISIBLE)
      .map((memory) => ({ ...memoryView(memory), score: scores.get(memory.id) ?? 0 }));

    const recallId = newId('recall');
    this.usage.record(call, {
      id: recallId,
      memory_ids: memories.map((memory) => memory.memory_id),
      scores: memories.map((memory) => memory.score),
      reinforce,
      situation: viewer.situation,
      asked: { query, entity_ids: entityIds, seed_ids: found.entityIds },
    });
    const truncated = limit > MAX_RESULTS || undefined;
    return { memories, entity_ids: found.entityIds, recall_id: recallId, elsewhere, truncated, notice };
  }
}
