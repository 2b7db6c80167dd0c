import { createHash } from 'node:crypto';

const ID_CHARACTERS = 16;

/**
 * The id that an exported memory, article or project gets here. It is the same on every run, so that nothing is restored
 * twice, and differs by owner, so that a file can neither claim nor probe for anybody else's id.
 */
export function restoredId(
  prefix: 'mem_' | 'art_' | 'project:',
  ownerId: string,
  exportedId: string,
): string {
  const digest = createHash('sha256').update(`${ownerId} ${exportedId}`).digest('hex');
  return prefix + BigInt(`0x${digest}`).toString(36).slice(-ID_CHARACTERS);
}
