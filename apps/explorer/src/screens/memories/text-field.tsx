import { Textarea } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Controlled } from '../../parts/typing.js';

/** What a memory says, as the first field of a dialog. */
export function TextField({ onChange, ...field }: Controlled<string> & { description: string }): ReactNode {
  return (
    <Textarea
      {...field}
      label="Text"
      required
      data-autofocus
      autosize
      minRows={3}
      maxRows={12}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}
