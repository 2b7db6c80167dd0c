import { Checkbox, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Memory } from '../../../api/types.js';
import { formatTime } from '../../../parts/time.js';
import type { Controlled } from '../../../parts/typing.js';

interface Props {
  /** The memory's own end, if it has one. */
  end: string | undefined;
  lifts: boolean;
  onChange: (lifts: boolean) => void;
}

export function EndField({ end, lifts, onChange }: Props): ReactNode {
  if (!end) return null;
  const isOver = new Date(end) <= new Date();
  return (
    <Checkbox
      label="Lift its end date"
      description={
        isOver
          ? `It ended on ${formatTime(end)}. Unless you lift that, it will not be recalled again.`
          : `Otherwise it still ends on ${formatTime(end)}.`
      }
      checked={lifts}
      onChange={({ target }) => onChange(target.checked)}
    />
  );
}

export interface ChangeProps {
  memory: Memory;
  onClose: () => void;
}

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
