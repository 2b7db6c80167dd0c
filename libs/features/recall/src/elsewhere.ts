import { countBy } from 'es-toolkit';
import { declarationFor, type Standing } from '#memory';
import { ObjectList, Text, Whole } from '#verbs';

const MAX_PLACES = 5;

export class Place {
  @Text({ optional: true }) task_id?: string;
  @Text({ optional: true }) context_id?: string;
  @Text({ optional: true }) active_project_id?: string;
  @Whole() count!: number;
}

export class Elsewhere {
  @Whole({ about: 'How many of your own memories match but are out of reach.' }) count!: number;
  @ObjectList(Place, { about: `The ${MAX_PLACES} places that hold the most.` }) declare!: Place[];
  @Text() hint!: string;
}

export function describeElsewhere(matches: Standing[]): Elsewhere | undefined {
  if (matches.length === 0) return undefined;
  const counts = countBy(matches, (memory) => JSON.stringify(declarationFor(memory)));
  const fullest = Object.entries(counts).sort(
    ([a, countA], [b, countB]) => countB - countA || (a < b ? -1 : 1),
  );
  const matching =
    matches.length === 1
      ? '1 memory of yours matches but is'
      : `${matches.length} memories of yours match but are`;
  return {
    count: matches.length,
    declare: fullest.slice(0, MAX_PLACES).map(([key, count]) => ({ ...(JSON.parse(key) as object), count })),
    hint: `${matching} out of reach. Recall again with one of the declarations listed.`,
  };
}
