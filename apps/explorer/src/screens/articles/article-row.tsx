import { Anchor, Badge, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { usePrincipalName, useProjectName } from '../../api/names.js';
import { Time } from '../../parts/time.js';
import { paths } from '../../shell/paths.js';
import type { ArticleSummary } from './types.js';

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
        <Anchor
          component={Link}
          href={paths.article(article.article_id)}
          c="inherit"
          fw={600}
          lineClamp={2}
          className="written"
        >
          {article.title}
        </Anchor>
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
