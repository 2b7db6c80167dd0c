import { Alert, Button, Group, Select, SimpleGrid, Stack, TextInput } from '@mantine/core';
import { useDisclosure, useInputState } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import { useRead, useWrite } from '../../api/hooks.js';
import { usePrincipalName, useProjectName } from '../../api/names.js';
import { Changes } from '../../parts/changes.js';
import { FormDialog } from '../../parts/dialog.js';
import { Problem } from '../../parts/loaded.js';
import { Screen } from '../../parts/screen.js';
import { paths } from '../../shell/paths.js';
import { DraftFields } from './draft-fields.js';
import { useDraft } from './draft.js';
import type { Article } from './types.js';

const textOf = ({ title, content }: Article): string => `${title}\n${content}\n`;

function Conflict({
  base,
  newest,
  onOverride,
}: {
  base: Article;
  newest: Article;
  onOverride: () => void;
}): ReactNode {
  const nameOf = usePrincipalName();
  return (
    <Alert color="yellow" p="sm">
      <Stack gap="xs">
        <span className="written">
          {nameOf(newest.author_user_id)} saved revision {newest.version} while you were writing. Your text is
          kept, and does not have these changes. Copy in those that should stay.
        </span>
        <Changes
          before={textOf(base)}
          after={textOf(newest)}
          labels={[`Revision ${base.version}`, `Revision ${newest.version}`]}
        />
        <Button me="auto" onClick={onOverride}>
          Use my text in place of revision {newest.version}
        </Button>
      </Stack>
    </Alert>
  );
}

const IDLE = { isPending: false, error: null };

function wordsFor(article?: Article): { title: string; about: string; action: string } {
  if (!article)
    return {
      title: 'Write an article',
      about: 'It is yours alone until you declare or publish it.',
      action: 'Save',
    };
  if (!article.can_revise)
    return {
      title: 'Propose a revision',
      about:
        'Your text is saved as an article of your own, and the project’s leads decide whether it replaces this one.',
      action: 'Propose',
    };
  const readers = article.published
    ? 'Everybody on this server'
    : article.declared_in && 'Every member of its projects';
  return {
    title: 'Edit the article',
    about: `Saving makes a new revision. ${readers ?? 'Only you'} will read it.`,
    action: 'Save',
  };
}

export function Editor({
  article,
  onClose,
}: {
  article?: Article;
  onClose: (savedPath?: string) => void;
}): ReactNode {
  const { draft, isChanged, change, drop } = useDraft(article);
  const { base } = draft;
  const projectName = useProjectName();
  const projectIds = article?.declared_in?.map(({ project_id }) => project_id) ?? [];
  const [projectId, setProjectId] = useState(projectIds[0]);
  const [note, setNote] = useInputState('');
  const [isDiscarding, discarding] = useDisclosure();
  const isProposal = article?.can_revise === false;
  const { action, ...heading } = wordsFor(article);

  function close(savedPath?: string): void {
    drop();
    onClose(savedPath);
  }

  const propose = useWrite('propose_article', {
    showsError: true,
    done: 'Proposed. It waits in the inbox of the project’s leads.',
    onSuccess: () => close(),
  });
  const save = useWrite('save_article', {
    showsError: true,
    onSuccess: isProposal ? undefined : ({ article_id }) => close(paths.article(article_id)),
  });
  const error = save.error ?? propose.error;
  const hasConflict = !!base && error?.code === 'conflict';
  const { data: newest } = useRead(
    'get_article',
    { article_id: base?.article_id ?? '' },
    { enabled: hasConflict },
  );

  function submit(revises?: string): void {
    const text = { title: draft.title, content: draft.parts.join('') };
    propose.reset();
    if (!isProposal) return save.mutate({ ...text, revises });
    save.mutate(
      { ...text, revises: draft.carrierId },
      {
        onSuccess({ article_id, duplicate }) {
          if (!duplicate) change({ carrierId: article_id });
          propose.mutate({ project_id: projectId, article_id, revises, note: note.trim() || undefined });
        },
      },
    );
  }

  return (
    <Screen {...heading}>
      <DraftFields draft={draft} onChange={change} />
      {isProposal && (
        <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="xs">
          <Select
            label="Project"
            allowDeselect={false}
            data={projectIds.map((value) => ({ value, label: projectName(value) }))}
            value={projectId}
            onChange={(id) => id && setProjectId(id)}
          />
          <TextInput label="Note for the leads" value={note} onChange={setNote} />
        </SimpleGrid>
      )}
      {hasConflict && newest && newest.article_id !== base.article_id ? (
        <Conflict base={base} newest={newest} onOverride={() => submit(newest.article_id)} />
      ) : (
        <Problem error={error} />
      )}
      <Group justify="flex-end" gap="xs">
        <Button onClick={isChanged ? discarding.open : () => close()}>Cancel</Button>
        <Button
          variant="filled"
          disabled={!draft.title.trim() || !draft.parts.some((part) => part.trim())}
          loading={save.isPending || propose.isPending}
          onClick={() => submit(base?.article_id)}
        >
          {action}
        </Button>
      </Group>
      {isDiscarding && (
        <FormDialog
          title="Discard your changes?"
          action="Discard"
          danger
          write={IDLE}
          onSubmit={() => close()}
          onClose={discarding.close}
        >
          What you typed here will be lost.
        </FormDialog>
      )}
    </Screen>
  );
}
