import { Select, SimpleGrid, TextInput, type SelectProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAll } from '../api/hooks.js';
import type { Situation } from '../api/types.js';
import type { Controlled } from './typing.js';

type ProjectPickerProps = Omit<SelectProps, 'value' | 'onChange' | 'data'> & Controlled<string | undefined>;

export function ProjectPicker({ value, onChange, ...props }: ProjectPickerProps): ReactNode {
  const { data: projects = [], error } = useAll('list_projects', 'projects', {});
  return (
    <Select
      label="Project"
      placeholder="None"
      searchable
      clearable={!props.required}
      nothingFoundMessage="No such project"
      error={error?.message}
      {...props}
      data={projects.map(({ project_id, name }) => ({ value: project_id, label: name }))}
      value={value ?? null}
      onChange={(projectId) => onChange(projectId ?? undefined)}
    />
  );
}

export function SituationFields({ value, onChange }: Controlled<Situation>): ReactNode {
  const field = (label: string, key: 'context_id' | 'task_id'): ReactNode => (
    <TextInput
      label={label}
      placeholder="None"
      value={value[key] ?? ''}
      onChange={({ target }) => onChange({ ...value, [key]: target.value || undefined })}
    />
  );
  return (
    <SimpleGrid cols={{ base: 1, xs: 3 }} spacing="xs">
      <ProjectPicker
        value={value.active_project_id}
        onChange={(active_project_id) => onChange({ ...value, active_project_id })}
      />
      {field('Context', 'context_id')}
      {field('Task', 'task_id')}
    </SimpleGrid>
  );
}
