import { projectIdsOf } from '#projects';
import type { Scene } from '#verbs';
import type { ExportedProject } from './records.js';

export async function fetchJoinedProjects({ sql, actor }: Scene): Promise<Map<string, ExportedProject>> {
  const projects = await sql.query<ExportedProject[]>(
    'SELECT id AS project_id, name, repositories, implicit FROM projects WHERE id = ANY($1)',
    [await projectIdsOf(sql, [actor.id])],
  );
  return new Map(projects.map((project) => [project.project_id, project]));
}
