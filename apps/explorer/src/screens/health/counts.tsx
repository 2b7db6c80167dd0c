import { SimpleGrid, Text, UnstyledButton } from '@mantine/core';
import type { ReactNode } from 'react';
import classes from './health.module.css';
import { KIND_LABELS, KINDS, type Kind } from './kinds.js';

/** The server stops counting findings at this number. */
const MOST = 200;

interface CountsProps {
  counts: Record<Kind, number> | undefined;
  chosen: Kind | undefined;
  onChoose: (kind: Kind | undefined) => void;
}

export function Counts({ counts, chosen, onChoose }: CountsProps): ReactNode {
  return (
    <SimpleGrid cols={{ base: 2, xs: 3, md: 6 }} spacing="xs" role="group" aria-label="Show one kind">
      {KINDS.map((kind) => (
        <UnstyledButton
          key={kind}
          className={classes.count}
          aria-pressed={kind === chosen}
          onClick={() => onChoose(kind === chosen ? undefined : kind)}
        >
          <Text span display="block" size="xl" fw={600} c={counts?.[kind] ? undefined : 'dimmed'}>
            {counts?.[kind] ?? '–'}
            {counts?.[kind] === MOST && '+'}
          </Text>{' '}
          <Text span size="sm" c="dimmed">
            {KIND_LABELS[kind]}
          </Text>
        </UnstyledButton>
      ))}
    </SimpleGrid>
  );
}
