import { reaches, type Scene } from '#verbs';
import type { Grants } from './grants.js';

/** A live grant lets its grantee declare the projects that it names, and those of the memories that it covers. */
async function projectsOpenedBy({ sql }: Scene, grants: Grants, candidates: string[]): Promise<Set<string>> {
  const opened = new Set(
    grants.all.flatMap((grant) => [grant.project_id ?? [], grant.bound_project_id ?? []].flat()),
  );
  const unsettled = candidates.filter((id) => !opened.has(id));
  if (unsettled.length === 0 || grants.all.length === 0) return opened;
  const rows = await sql.query<{ project_id: string }[]>(
    `SELECT project_id FROM memories
     WHERE id = ANY($2) AND project_id = ANY($1) AND scope <> 'task' AND status = 'current'
     UNION
     SELECT candidate FROM unnest($1::text[]) candidate,
       jsonb_to_recordset($3::jsonb) AS g (grantor_id text, context_id text, within_project_ids text[])
     WHERE (g.within_project_ids IS NULL OR candidate = ANY(g.within_project_ids)) AND EXISTS (
       SELECT 1 FROM memories m WHERE m.owner_id = g.grantor_id AND m.context_id = g.context_id
         AND m.project_id = candidate AND m.scope <> 'task' AND m.status = 'current' AND NOT m.sensitive)`,
    [
      unsettled,
      grants.all.flatMap((grant) => grant.memory_id ?? []),
      JSON.stringify(grants.all.filter((grant) => grant.context_id !== undefined)),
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
  const { sql, actor } = scene;
  const rows = await sql.query<{ id: string; joined: boolean; anchored: boolean }[]>(
    `SELECT id,
       owner_id = $1 OR EXISTS (SELECT 1 FROM project_members WHERE project_id = p.id AND user_id = $1) AS joined,
       EXISTS (SELECT 1 FROM memories WHERE owner_id = $1 AND project_id = p.id) AS anchored
     FROM projects p WHERE ${wanted.repository ? 'repositories && $2::text[]' : 'id = ANY($2)'}
     ORDER BY owner_id = $1 AND implicit, owner_id <> $1, revision`,
    [actor.id, wanted.repository ? [wanted.repository] : wanted.ids],
  );
  const withinPins = rows.filter(({ id }) => reaches(actor, id));
  const strange = withinPins.filter(({ joined, anchored }) => !joined && !anchored).map(({ id }) => id);
  if (strange.length === 0) return withinPins.map(({ id }) => id);
  const opened = await projectsOpenedBy(scene, await grantsToCaller(), strange);
  return withinPins
    .filter(({ id, joined, anchored }) => joined || anchored || opened.has(id))
    .map(({ id }) => id);
}
