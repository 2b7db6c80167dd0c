import { entityIdOf, layoutOf, type Entity, type Mention } from './features.js';
import { nameOf, type Name } from './names.js';
import { termOf } from './terms.js';
import { wordsOf } from './words.js';

/** From a merged entity's id to the entity that stands for it, which is not itself merged. */
export type Merges = ReadonlyMap<string, Entity>;

export const mentionOf = ({ key, text }: Name): Mention => ({
  id: entityIdOf(key),
  term: termOf(key),
  name: text,
});

export function mentionNamed(name: string): Mention | undefined {
  const words = wordsOf(name);
  return words.length > 0 ? mentionOf(nameOf(words)) : undefined;
}

/** The entity that this name is, as `analyze` would give it. */
export function entityNamed(name: string): Entity | undefined {
  const mention = mentionNamed(name);
  return mention && { id: mention.id, name: mention.name };
}

/** Like `merges`, but an entity that stands for others is listed too, so that it has one name throughout. */
export const withSurvivors = (merges: Merges): Merges =>
  new Map([...[...merges.values()].map((entity) => [entity.id, entity] as const), ...merges]);

export function entitiesOf(features: string, merges?: Merges): Entity[] {
  const entities = new Map<string, Entity>();
  for (const { idAt, termAt, nameAt, end } of layoutOf(features).mentions) {
    const mention = { id: features.slice(idAt, termAt - 1), name: features.slice(nameAt, end) };
    const { id, name } = merges?.get(mention.id) ?? mention;
    if (!entities.has(id)) entities.set(id, { id, name });
  }
  return [...entities.values()];
}
