import { setImmediate as nextTurn } from 'node:timers/promises';
import { chunk } from 'es-toolkit';
import { liveMerges } from '#memory';
import { entitiesOf, type Entity } from '#ranking';
import { holds, type Scene } from '#verbs';
import { findingId, rowsToFetch, topicOf, type Finding, type Inquiry } from '../findings.js';
import { areOneSlipApart, slipsOf } from '../rules/spelling.js';
import { surveyOnly, type Surveyed } from './survey.js';

const MAX_ENTITIES = 50_000;
const ENTITIES_A_TURN = 500;

/** An entity's id is a hash of its name, so a finding's id points at it through a memory that names it. */
interface Sighting {
  entity: Entity;
  memoryId: string;
  position: number;
}

type Counted = Sighting & { count: number };

const findingOf = (rare: Sighting, usual: Sighting): Finding => ({
  id: findingId('duplicate_entities', [rare.memoryId, usual.memoryId, rare.position, usual.position]),
  kind: 'duplicate_entities',
  topic: topicOf('duplicate_entities', [rare.entity.id, usual.entity.id]),
  detail: `"${rare.entity.name}" and "${usual.entity.name}" may be two spellings of one name.`,
  memoryIds: [rare.memoryId, usual.memoryId],
  entities: [rare.entity, usual.entity],
  remedy: {
    action: 'merge',
    entity: rare.entity,
    into: usual.entity,
    description: `Merge "${rare.entity.name}" into "${usual.entity.name}". No memory's text changes.`,
  },
});

/** Whether an entity is open to a merge. For a pinned token none is, since merges reach beyond its projects. */
async function mergeability(scene: Scene): Promise<(sighting: Sighting) => boolean> {
  if (!holds(scene.actor, 'read_account')) return () => false;
  const merged = new Set((await liveMerges(scene)).map(({ entity }) => entity.id));
  return ({ entity }) => !merged.has(entity.id);
}

const rarerFirst = (a: Counted, b: Counted): number =>
  a.count - b.count || a.entity.name.length - b.entity.name.length || a.entity.id.localeCompare(b.entity.id);

/** Gathers the entities of a survey. */
export class Spellings {
  private readonly byId = new Map<string, Counted>();

  add([memoryId, , features]: Surveyed): void {
    entitiesOf(features).forEach((entity, position) => {
      const count = (this.byId.get(entity.id)?.count ?? 0) + 1;
      // The oldest memory comes last and ends up in the finding's id, so new memories leave that id alone.
      if (count > 1 || this.byId.size < MAX_ENTITIES)
        this.byId.set(entity.id, { entity, memoryId, position, count });
    });
  }

  async findings(inquiry: Inquiry): Promise<Finding[]> {
    const open = [...this.byId.values()].filter(await mergeability(inquiry.scene));
    const byName = new Map(open.map((each) => [each.entity.name.toLowerCase(), each]));
    const found = new Map<string, Finding>();
    for (const part of chunk(open, ENTITIES_A_TURN)) {
      if (found.size >= rowsToFetch(inquiry)) break;
      for (const one of part) {
        for (const other of slipsOf(one.entity.name).flatMap((slip) => byName.get(slip) ?? [])) {
          const [rare, usual] = [one, other].sort(rarerFirst);
          const finding = findingOf(rare, usual);
          // Whoever writes both names in one memory means two things.
          if (rare.memoryId !== usual.memoryId) found.set(finding.topic, finding);
        }
      }
      await nextTurn();
    }
    return [...found.values()];
  }
}

export async function spellingsAt({ scene }: Inquiry, parts: string[]): Promise<Finding[]> {
  const memories = await surveyOnly(scene, parts.slice(0, 2));
  const [rare, usual] = [0, 1]
    .flatMap((side): Sighting[] => {
      const [memoryId, position] = [parts[side], Number(parts[side + 2])];
      const features = memories.find(([id]) => id === memoryId)?.[2];
      const entity = features && entitiesOf(features)[position];
      return entity ? [{ entity, memoryId, position }] : [];
    })
    .filter(await mergeability(scene));
  return usual && areOneSlipApart(rare.entity.name, usual.entity.name) ? [findingOf(rare, usual)] : [];
}
