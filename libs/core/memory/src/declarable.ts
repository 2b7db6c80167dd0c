import { projectsNamed } from '#projects';
import type { Scene } from '#verbs';
import { LENT_BY_WIDE_GRANT, type Grants } from './grants.js';

/** Those of the projects that hold a memory of the caller's, or that a live grant names or covers a memory in. */
async function openWithoutJoining(
  { sql, actor }: Scene,
  grants: Grants,
  candidates: string[],
): Promise<Set<string>> {
  const opened = new Set(
    grants.all.flatMap((grant) => [grant.project_id ?? [], grant.bound_project_id ?? []].flat()),
  );
  const unsettled = candidates.filter((id) => !opened.has(id));
  if (unsettled.length === 0) return opened;
  const rows = await sql.query<{ project_id: string }[]>(
    `SELECT project_id FROM memories WHERE id = ANY($2) AND project_id = ANY($1) AND scope <> 'task' AND status = 'current'
     UNION
     SELECT candidate FROM unnest($1::text[]) candidate
     WHERE EXISTS (SELECT 1 FROM memories WHERE owner_id = $4 AND project_id = candidate OFFSET 0)
     UNION
     SELECT candidate FROM unnest($1::text[]) candidate,
       jsonb_to_recordset($3::jsonb) AS g (grantor_id text, context_id text, within_project_ids text[])
     WHERE (g.within_project_ids IS NULL OR candidate = ANY(g.within_project_ids)) AND EXISTS (
       SELECT 1 FROM memories m WHERE m.owner_id = g.grantor_id AND m.context_id = g.context_id
         AND m.project_id = candidate AND ${LENT_BY_WIDE_GRANT})`,
    [
      unsettled,
      grants.all.flatMap((grant) => grant.memory_id ?? []),
      JSON.stringify(grants.all.filter((grant) => grant.context_id !== undefined)),
      actor.id,
    ],
  );
  for (const row of rows) opened.add(row.project_id);
  return opened;
}

/** Those of the projects, named by id or by repository, that the caller may declare. */
export async function declarable(
  scene: Scene,
  wanted: { ids?: string[]; repository?: string },
  grantsToCaller: () => Promise<Grants>,
): Promise<string[]> {
  const projects = await projectsNamed(scene, wanted);
  const unjoined = projects.filter(({ joined }) => !joined).map(({ id }) => id);
  const opened =
    unjoined.length > 0 ? await openWithoutJoining(scene, await grantsToCaller(), unjoined) : undefined;
  return projects.filter(({ id, joined }) => joined || opened?.has(id)).map(({ id }) => id);
}
