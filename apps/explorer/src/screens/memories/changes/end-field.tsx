import { Checkbox } from '@mantine/core';
import type { ReactNode } from 'react';
import { formatTime } from '../../../parts/time.js';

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
