import { Textarea, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { compact } from 'es-toolkit';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useWrite } from '../../api/hooks.js';
import { FormDialog } from '../../parts/dialog.js';
import { ProjectPicker } from '../../parts/pickers.js';
import { paths } from '../../shell/paths.js';
import type { Project } from './standing.js';

/** Changes `project`, or creates one. */
export function ProjectDialog({ project, onClose }: { project?: Project; onClose: () => void }): ReactNode {
  const [, navigate] = useLocation();
  const [name, setName] = useInputState(project?.name ?? '');
  const [lines, setLines] = useInputState(project?.repositories?.join('\n') ?? '');
  const [parent_id, setParentId] = useState<string>();
  const create = useWrite('create_project', {
    showsError: true,
    onSuccess: ({ project_id }) => navigate(paths.project(project_id)),
  });
  const update = useWrite('update_project', { showsError: true, onSuccess: onClose });

  function submit(): void {
    const terms = { name, repositories: compact(lines.split('\n').map((line) => line.trim())) };
    if (project) update.mutate({ ...terms, project_id: project.project_id });
    else create.mutate({ ...terms, parent_id });
  }

  return (
    <FormDialog
      title={project ? 'Edit the project' : 'New project'}
      action={project ? 'Save' : 'Create'}
      write={project ? update : create}
      onSubmit={submit}
      onClose={onClose}
    >
      <TextInput data-autofocus required label="Name" value={name} onChange={setName} />
      <Textarea
        label="Repositories"
        description="Git URLs, one a line. What members remember while working there goes into this project."
        rows={3}
        value={lines}
        onChange={setLines}
      />
      {!project && (
        <ProjectPicker
          label="Part of"
          description="A sub-project does not inherit members."
          value={parent_id}
          onChange={setParentId}
        />
      )}
    </FormDialog>
  );
}
