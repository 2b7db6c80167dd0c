import { TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Controlled } from '../../../parts/typing.js';

export function ReasonField({ value, onChange }: Controlled<string | undefined>): ReactNode {
  return (
    <TextInput
      label="Reason"
      description="Kept in the history. People you share with do not see it."
      value={value ?? ''}
      onChange={({ target }) => onChange(target.value || undefined)}
    />
  );
}
