import { Group, Paper, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { usePrincipalName, useProjectName } from '../../api/names.js';
import { ConfirmButton } from '../../parts/confirm.js';
import { DialogButton } from '../../parts/dialog.js';
import { Section } from '../../parts/screen.js';
import { TextLink } from '../../parts/text-link.js';
import { useMay } from '../../session/me.js';
import { paths } from '../../shell/paths.js';
import { TakeOut } from './article-row.js';
import { DeclareDialog } from './declare-dialog.js';
import type { Article } from './types.js';

function Publication({ article: { article_id, title, published, via } }: { article: Article }): ReactNode {
  const may = useMay();
  if (published && (via === 'own' || may.administer))
    return (
      <ConfirmButton
        key="unpublish"
        verb="unpublish_article"
        args={{ article_id }}
        action="Unpublish"
        title="Unpublish it?"
      >
        Only its owner, and the members of projects that declare it, will still read “{title}”.
      </ConfirmButton>
    );
  if (published || via !== 'own' || !may.share) return null;
  return (
    <ConfirmButton
      key="publish"
      verb="publish_article"
      args={{ article_id }}
      action="Publish"
      title="Publish it?"
    >
      Everybody on this server, people and agents, will read the newest revision of “{title}”, now and later.
      Unpublishing does not take back what they have read.
    </ConfirmButton>
  );
}

export function Readers({ article }: { article: Article }): ReactNode {
  const [nameOf, projectName] = [usePrincipalName(), useProjectName()];
  const may = useMay();
  const isOwn = article.via === 'own';
  return (
    <Section title="Who reads it">
      <Paper p="sm">
        <Stack gap="xs">
          <Text size="sm" className="written">
            {isOwn ? 'You' : nameOf(article.owner_user_id)}, as its owner
          </Text>
          {article.declared_in?.map(({ project_id }) => (
            <Group key={project_id} justify="space-between" wrap="nowrap" gap="xs">
              <Text size="sm" className="written">
                Members of <TextLink to={paths.project(project_id)}>{projectName(project_id)}</TextLink>
              </Text>
              {isOwn && <TakeOut article={article} projectId={project_id} />}
            </Group>
          ))}
          {article.published && <Text size="sm">Everybody on this server</Text>}
        </Stack>
      </Paper>
      <Group gap="xs">
        {isOwn && may.share && (
          <DialogButton dialog={(close) => <DeclareDialog article={article} onClose={close} />}>
            Declare in a project
          </DialogButton>
        )}
        <Publication article={article} />
      </Group>
    </Section>
  );
}
