import { memoriesOf } from '#memory';
import { readableArticles, selectRevisions, type Article } from '#articles';
import type { Scene } from '#verbs';
import type { Candidate } from './target.js';

/** Every article that the caller may read. An article is tied to a conversation by the note that saving it left there. */
export async function candidatesFor(
  scene: Scene,
  contextId: string,
  attached: Article[],
): Promise<Candidate[]> {
  const readable = await readableArticles(scene);
  const heads = await selectRevisions(scene.sql, 'id = ANY($1)', [
    readable.map(({ lineage }) => lineage.head_id),
  ]);
  const notes = await memoriesOf(scene.sql, scene.actor.id).query<{ article_id: string }>(
    'SELECT article_id FROM own_memories WHERE written_in_context = $1 AND article_id IS NOT NULL',
    [contextId],
  );
  const ties = new Map<string, Candidate['tie']>([
    ...readable.map(
      ({ lineage, access }) => [lineage.id, access.via === 'public' ? 'public' : 'readable'] as const,
    ),
    ...notes.map(({ article_id }) => [article_id, 'saved'] as const),
    ...attached.map(({ lineage_id }) => [lineage_id, 'attached'] as const),
  ]);
  return heads.map(({ id, lineage_id, title }) => ({
    articleId: id,
    title,
    tie: ties.get(lineage_id) as Candidate['tie'],
  }));
}
