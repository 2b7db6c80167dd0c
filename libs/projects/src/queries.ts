import type { SelectQueryBuilder } from 'typeorm';
import type { Sql } from '#event-log';
import { notFound } from '#kernel';
import { ProjectRow } from './rows.js';

/** The projects to which a principal belongs. */
export const projectsOf = (sql: Sql, principalId: string): SelectQueryBuilder<ProjectRow> =>
  sql.createQueryBuilder(ProjectRow, 'project').where({ owner_id: principalId });

export async function demandProjectOf(sql: Sql, principalId: string, projectId: string): Promise<ProjectRow> {
  const project = await projectsOf(sql, principalId).andWhere({ id: projectId }).getOne();
  if (!project) throw notFound('project', projectId);
  return project;
}

/** The principal's projects with any of these canonical repositories. Writes go to the first. */
export function projectsWithRepository(
  sql: Sql,
  principalId: string,
  repositories: string[],
): Promise<ProjectRow[]> {
  return projectsOf(sql, principalId)
    .andWhere('project.repositories && :repositories::text[]', { repositories })
    .orderBy('project.implicit')
    .addOrderBy('project.revision')
    .getMany();
}
