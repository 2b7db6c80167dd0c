import type { Scene } from '#verbs';
import { openedAmong, readerOf, selectLineages, type Opened } from '../queries.js';

export interface GroundTruth {
  brief?: Opened;
  references: Opened[];
}

/** A project's declared articles, as one who belongs to it reads them. */
export async function groundTruthOf(scene: Scene, projectId: string): Promise<GroundTruth> {
  const lineages = await selectLineages(
    scene.sql,
    'a.id IN (SELECT lineage_id FROM declarations WHERE project_id = $1)',
    [projectId],
  );
  const opened = openedAmong(lineages, await readerOf(scene));
  const declaredAs = (wanted: string): Opened[] =>
    opened.filter(({ access }) =>
      access.declarations.some(({ project_id, role }) => project_id === projectId && role === wanted),
    );
  return { brief: declaredAs('brief').at(0), references: declaredAs('reference') };
}

export const withBriefKnown = async (
  scene: Scene,
  id: string,
): Promise<{ id: string; hasBrief: boolean }> => ({
  id,
  hasBrief: (await groundTruthOf(scene, id)).brief !== undefined,
});
