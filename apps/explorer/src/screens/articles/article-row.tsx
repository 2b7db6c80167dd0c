import { Badge, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { usePrincipalName, useProjectName } from '../../api/names.js';
import { ConfirmButton } from '../../parts/confirm.js';
import { RowLink } from '../../parts/text-link.js';
import { Time } from '../../parts/time.js';
import { paths } from '../../shell/paths.js';
import type { ArticleSummary } from './types.js';

export function TakeOut({
  article: { article_id, title },
  projectId,
}: {
  article: ArticleSummary;
  projectId: string;
}): ReactNode {
  const project = useProjectName()(projectId);
  return (
    <ConfirmButton
      verb="undeclare_article"
      args={{ project_id: projectId, article_id }}
      action="Take out"
      subject={`${title} from ${project}`}
      title="Take it out of the project?"
    >
      The members of {project} lose the access that it gives them to “{title}”, at once. Its owner keeps it.
    </ConfirmButton>
  );
}

export function ArticleMarks({ article }: { article: ArticleSummary }): ReactNode {
  const [nameOf, projectName] = [usePrincipalName(), useProjectName()];
  return (
    <Group gap={6}>
      {article.published && <Badge>published</Badge>}
      {article.draft && (
        <Badge color="yellow" maw={320}>
          {article.proposal
            ? `proposal ${article.proposal.status}: ${projectName(article.proposal.project_id)}`
            : 'draft'}
        </Badge>
      )}
      {article.declared_in?.map(({ project_id, role }) => (
        <Badge key={project_id} color="indigo" maw={260}>
          {role}: {projectName(project_id)}
        </Badge>
      ))}
      {article.filename && (
        <Badge color="gray" maw={200}>
          {article.filename}
        </Badge>
      )}
      <Text c="dimmed" size="xs" className="written">
        Revision {article.version} by {nameOf(article.author_user_id)} · <Time at={article.recorded_at} />
      </Text>
    </Group>
  );
}

interface ArticleRowProps {
  article: ArticleSummary & { excerpt?: string };
  aside?: ReactNode;
}

export function ArticleRow({ article, aside }: ArticleRowProps): ReactNode {
  return (
    <Group wrap="nowrap" align="flex-start" justify="space-between">
      <Stack gap={4} miw={0} flex={1}>
        <RowLink to={paths.article(article.article_id)} fw={600} lineClamp={2}>
          {article.title}
        </RowLink>
        {article.excerpt && (
          <Text size="sm" lineClamp={2}>
            {article.excerpt}
          </Text>
        )}
        <ArticleMarks article={article} />
      </Stack>
      {aside}
    </Group>
  );
}
