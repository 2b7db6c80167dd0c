import { projectsJoinedBy } from '#projects';
import type { Scene } from '#verbs';
import type { ExportedProject } from './records.js';

export async function fetchJoinedProjects({ sql, actor }: Scene): Promise<Map<string, ExportedProject>> {
  const projects = await projectsJoinedBy(sql, actor.id);
  return new Map(
    projects.map(({ id, name, repositories, implicit }) => [
      id,
      { project_id: id, name, repositories, implicit },
    ]),
  );
}
