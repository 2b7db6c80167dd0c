import type { Lineage, Revision } from '../article.js';
import { about } from '../decisions.js';
import type { ArticleDeclared, ArticleUndeclared, DeclarationTerms, Role } from '../events.js';

function standingIn(
  lineage: Lineage,
  projectId: string,
): { terms: DeclarationTerms; role: Role } | undefined {
  const found = lineage.declarations.find(({ project_id }) => project_id === projectId);
  return (
    found && {
      terms: { article_id: found.article_id, version: found.version, role: found.declared_as },
      role: found.role,
    }
  );
}

/** With no role, an article keeps the one that it has, and a project's first is its brief. */
export function declare(
  lineage: Lineage,
  { id: article_id, version }: Revision,
  project: { id: string; hasBrief: boolean },
  asked?: Role,
): ArticleDeclared[] {
  const standing = standingIn(lineage, project.id);
  const role = asked ?? standing?.role ?? (project.hasBrief ? 'reference' : 'brief');
  const was = standing?.terms;
  if (standing?.role === role && was?.role === role && was.article_id === article_id) return [];
  return [
    {
      type: 'article.declared',
      ...about(lineage),
      data: { project_id: project.id, article_id, version, role, was },
    },
  ];
}

export function undeclare(lineage: Lineage, project_id: string): ArticleUndeclared[] {
  const was = standingIn(lineage, project_id)?.terms;
  return was ? [{ type: 'article.undeclared', ...about(lineage), data: { project_id, was } }] : [];
}
