import { Group, Paper, Stack, Text } from '@mantine/core';
import { Children, type ReactNode } from 'react';

/** A short list. `empty` says what to do when it has no rows. */
export function Rows({ empty, children }: { empty?: string; children: ReactNode }): ReactNode {
  if (empty && Children.count(children) === 0)
    return (
      <Paper px="md" py="sm">
        <Text c="dimmed" size="sm">
          {empty}
        </Text>
      </Paper>
    );
  return (
    <Paper component="ul" className="rows">
      {children}
    </Paper>
  );
}

/** One row of `Rows`. On a phone its actions go below it. */
export function Row({ actions, children }: { actions?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <Group component="li" className="row" gap="xs">
      <Stack gap={2} flex="1 1 12rem" miw={0}>
        {children}
      </Stack>
      {actions && <Group gap="xs">{actions}</Group>}
    </Group>
  );
}
