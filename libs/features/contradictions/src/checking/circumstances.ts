import { isEqual } from 'es-toolkit';
import type { StoredMemory } from '#memory';
import { entitiesOf, stemsOf } from '#ranking';

export type Written = Pick<StoredMemory, 'title' | 'features' | 'source_agent' | 'provenance'> & {
  content: string;
};

/** `engram import` labels what it reads with the file, and sends a long file in several calls. */
export const areOfOneFile = (a: Written, b: Written): boolean =>
  a.source_agent === b.source_agent && a.source_agent?.startsWith('import:') === true;

/**
 * Whether two texts with one subject speak of the same one. A title, a linked name or the sender of a hand-off may
 * say whose standup it is, or who "I" am.
 */
export function haveOneSubject(a: Written, b: Written): boolean {
  const spoken = new Set(stemsOf(`${a.content}\n${b.content}`));
  const labelsOf = ({ title = '', features }: Written): Set<string> => {
    const names = features === undefined ? [] : entitiesOf(features).map(({ name }) => name);
    return new Set([title, ...names].flatMap((label) => stemsOf(label)).filter((stem) => !spoken.has(stem)));
  };
  return a.provenance?.suggested_by === b.provenance?.suggested_by && isEqual(labelsOf(a), labelsOf(b));
}
