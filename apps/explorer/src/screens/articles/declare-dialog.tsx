import { Group, Radio, Text, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import { useRead, useWrite } from '../../api/hooks.js';
import { FormDialog } from '../../parts/dialog.js';
import { ProjectPicker } from '../../parts/pickers.js';
import { useMe } from '../../session/me.js';
import { leads } from '../projects/standing.js';
import { ArticlePicker } from './article-picker.js';
import type { ArticleSummary } from './types.js';

type Role = 'brief' | 'reference';

interface DeclareDialogProps {
  /** The dialog asks for whichever of these two is left out. */
  article?: ArticleSummary;
  projectId?: string;
  onClose: () => void;
}

/** Adds an article to a project: a lead declares it, and any other member proposes it. */
export function DeclareDialog({ onClose, ...given }: DeclareDialogProps): ReactNode {
  const me = useMe();
  const [article, setArticle] = useState(given.article);
  const [projectId, setProjectId] = useState(given.projectId);
  const [chosenRole, setRole] = useState<Role>();
  const [note, setNote] = useInputState('');
  const { data: project, error } = useRead(
    'get_project',
    { project_id: projectId ?? '' },
    { enabled: !!projectId },
  );
  const declare = useWrite('declare_article', { showsError: true, done: 'Declared.', onSuccess: onClose });
  const propose = useWrite('propose_article', {
    showsError: true,
    done: 'Proposed. It waits in the inbox of the project’s leads.',
    onSuccess: onClose,
  });
  const isProposal = !!project && !leads(me, project);
  const write = isProposal ? propose : declare;
  const role = chosenRole ?? (project?.brief ? 'reference' : 'brief');

  function submit(): void {
    if (!article || !project) return;
    const args = { project_id: project.project_id, article_id: article.article_id, role };
    if (isProposal) propose.mutate({ ...args, note: note.trim() || undefined });
    else declare.mutate(args);
  }

  return (
    <FormDialog
      title={isProposal ? 'Propose an article' : 'Declare an article'}
      action={isProposal ? 'Propose' : 'Declare'}
      disabled={!article || !project}
      write={{ isPending: write.isPending, error: error ?? write.error }}
      onSubmit={submit}
      onClose={onClose}
    >
      {!given.projectId && <ProjectPicker required value={projectId} onChange={setProjectId} />}
      {!given.article && (
        <ArticlePicker
          label="Article"
          value={article}
          offers={({ via, declared_in }) =>
            via === 'own' ||
            (!isProposal && !!declared_in?.some(({ project_id }) => project_id === projectId))
          }
          onChange={setArticle}
        />
      )}
      <Radio.Group label="As" value={role} onChange={setRole}>
        <Group mt={4}>
          <Radio value="brief" label="The brief" />
          <Radio value="reference" label="A reference" />
        </Group>
      </Radio.Group>
      {isProposal && <TextInput label="Note for the leads" value={note} onChange={setNote} />}
      <Text size="sm" className="written">
        {isProposal ? 'The project’s leads will read it and decide. If they approve, every' : 'Every'} member
        will read this revision and all later ones. Leads, and members who may revise, can change it.
        {role === 'brief' &&
          project?.brief &&
          ` It takes the place of “${project.brief.title}” as the brief.`}
      </Text>
    </FormDialog>
  );
}
