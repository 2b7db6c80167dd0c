import { groupBy } from 'es-toolkit';
import type { NewEvent } from '#event-log';
import {
  isOwn,
  isSensitive,
  lineagesOf,
  loadFacts,
  type Ring,
  type SituatedWriteArgs,
  type Situations,
} from '#memory';
import type { Call } from '#verbs';
import { catchUp, goesOnFrom } from './catch-up.js';
import { addFact } from './facts.js';
import { Holdings } from './holdings.js';
import type { Importer } from './intake.js';
import { ProjectMap } from './project-map.js';
import { ExportedMemory, Fact, type ExportedVersion } from './records.js';
import { demandPossible, restore } from './restore.js';
import { restoredId } from './restored-id.js';

type FactsArgs = SituatedWriteArgs & { owner_scope?: Ring; source_agent?: string };

export const factImporter = (situations: Situations, call: Call<FactsArgs>): Importer<Fact> => ({
  shape: Fact,
  holdsCredential: isSensitive,
  async prepare(scene, facts) {
    const { owner_scope: ring, source_agent } = call.args;
    const resolver = situations.anchorsFor(scene, call);
    const destination = { anchors: await resolver.anchorsOf(call.args), ring, source_agent };
    const holdings = await Holdings.load(
      scene,
      facts.map(({ content }) => content),
    );
    return {
      eventsFor: (fact) => addFact(scene.actor, fact, destination, holdings, scene.now),
      prerequisites: resolver.prerequisites,
    };
  },
});

export const exportImporter = (situations: Situations): Importer<ExportedMemory> => ({
  shape: ExportedMemory,
  // The owner stored this text on purpose, and a restore has to give back all of it.
  holdsCredential: () => false,
  async prepare(scene, memories) {
    const ownerId = scene.actor.id;
    const idsOf = ({ memory_id }: ExportedVersion): string[] => [
      memory_id,
      restoredId('mem_', ownerId, memory_id),
    ];
    const all = memories.flatMap(({ versions }) => versions);
    const stored = [...(await loadFacts(scene.sql, all.flatMap(idsOf))).values()];
    const ownIds = new Set(stored.filter((memory) => isOwn(scene.actor, memory)).map(({ id }) => id));
    const takenIds = new Set(stored.map(({ id }) => id));
    const holdings = await Holdings.load(
      scene,
      all.map(({ content }) => content),
    );
    const lineages = groupBy(await lineagesOf(scene.sql, [...ownIds]), ({ lineage_id = '' }) => lineage_id);
    const projectMap = new ProjectMap(situations, scene);

    async function eventsFor({ versions, projects = [] }: ExportedMemory): Promise<NewEvent[]> {
      const firstId = restoredId('mem_', ownerId, versions[0].memory_id);
      const restored = lineages[firstId] ?? [];
      const isLater =
        restored.length > 0 &&
        restored.every((memory) => isOwn(scene.actor, memory)) &&
        goesOnFrom(restored, versions);
      if (!isLater && versions.flatMap(idsOf).some((id) => ownIds.has(id))) return [];
      demandPossible(versions);
      const anchored: ExportedVersion[] = [];
      for (const { project_id, ...version } of versions) {
        const project = projects.find((each) => each.project_id === project_id);
        anchored.push({
          ...version,
          project_id: project_id && (await projectMap.idOf(project ?? { project_id })),
        });
      }
      const events = isLater
        ? catchUp(restored, anchored, holdings, scene.now)
        : restore(ownerId, anchored, holdings, scene.now);
      const newIds = events
        .map(({ subject }) => subject)
        .filter((id) => !restored.some((memory) => memory.id === id));
      // It was restored before, and has since left this token's pins.
      if (newIds.some((id) => takenIds.has(id) || ownIds.has(id))) return [];
      for (const id of newIds) ownIds.add(id);
      lineages[firstId] = [];
      return events;
    }
    return { eventsFor, prerequisites: projectMap.created };
  },
});
