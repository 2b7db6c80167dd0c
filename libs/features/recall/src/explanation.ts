import type { Explanation as Trace, Step } from '#ranking';
import { Described, ObjectList, Text, TextList } from '#verbs';

/** A node of the graph: a memory, or an entity with its name. */
export class Node {
  @Text({ optional: true }) memory_id?: string;
  @Text({ optional: true }) entity_id?: string;
  @Text({ optional: true }) name?: string;
}

export class Seed extends Node {
  @Described({ type: 'number' }) weight!: number;
}

export class Why {
  @TextList({ about: "The question's words that the memory holds." }) words!: string[];
  @Described({ type: 'number' }, { optional: true, about: 'The cosine of the two vectors.' })
  similarity?: number;
  @Described({ type: 'number' }, { about: 'The factor from use and disuse.' }) strength!: number;
  @ObjectList(Node, { about: 'From a seed to this memory, the way that brought it the most.' }) path!: Node[];
  @ObjectList(Node, { about: 'Up to four entities from which the walk stepped to it, heaviest first.' })
  through!: Node[];
}

const nodeOf = (step: Step, ids: string[]): Node =>
  'slot' in step ? { memory_id: ids[step.slot] } : { entity_id: step.entity.id, name: step.entity.name };

export const seedsOf = (trace: Trace, ids: string[]): Seed[] =>
  trace.seeds.map((seed) => ({ ...nodeOf(seed, ids), weight: seed.weight }));

export const whyOf = (
  { words, similarity, path, through }: Trace['hits'][number],
  strength: number,
  ids: string[],
): Why => ({
  words,
  similarity,
  strength: Number(strength.toFixed(4)),
  path: path.map((step) => nodeOf(step, ids)),
  through: through.map((step) => nodeOf(step, ids)),
});
