import type { Grant } from '#memory';

/** A condition on `memories`, with its parameters from `$2` on. */
export interface Selection {
  where: string;
  parameters: unknown[];
}

export const ownedBy = (ownerId: string): Selection => ({ where: 'owner_id = $2', parameters: [ownerId] });

/** It may take in a little more than the grants cover, since the catalogue's mask has the last word. */
export function coveredBy(grants: Grant[]): Selection[] {
  const memoryIds = grants.flatMap((grant) => grant.memory_id ?? []);
  const wide = grants
    .filter((grant) => grant.memory_id === undefined)
    .map(({ grantor_id, context_id, project_id }) => ({
      where: `owner_id = $2 AND ${context_id === undefined ? 'project_id' : 'context_id'} = $3`,
      parameters: [grantor_id, context_id ?? project_id],
    }));
  return memoryIds.length > 0 ? [...wide, { where: 'id = ANY($2)', parameters: [memoryIds] }] : wide;
}

/**
 * What may be news to a borrower: a grantor's memory that has changed since it was written, and so may have left or
 * entered a grant, or a new one with an anchor that some wide grant names.
 */
export const newsFrom = (grantorIds: string[], grants: Grant[]): Selection => ({
  where:
    'owner_id = ANY($2) AND (changed_revision > revision OR context_id = ANY($3) OR project_id = ANY($4))',
  parameters: [
    grantorIds,
    grants.flatMap((grant) => grant.context_id ?? []),
    grants.flatMap((grant) => grant.project_id ?? []),
  ],
});
