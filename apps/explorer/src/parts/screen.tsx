import { Group, Paper, Stack, Text, ThemeIcon, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface Titled {
  title: string;
  about?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

function Heading({ title, about, actions, order }: Titled & { order: 1 | 2 }): ReactNode {
  return (
    <Group justify="space-between" align="flex-end" gap="xs">
      <div style={{ flex: '1 1 16rem', minWidth: 0 }}>
        <Title order={order} className="written">
          {title}
        </Title>
        {about && (
          <Text component="div" c="dimmed" size="sm">
            {about}
          </Text>
        )}
      </div>
      {actions && <Group gap="xs">{actions}</Group>}
    </Group>
  );
}

/** Browsers keep a tab's title in their history, so a screen whose title can be erased gives a `tabTitle`. */
export function Screen({ children, tabTitle, ...heading }: Titled & { tabTitle?: string }): ReactNode {
  useDocumentTitle(`${tabTitle ?? heading.title} · Engram`);
  return (
    <Stack gap="md">
      <Heading {...heading} order={1} />
      {children}
    </Stack>
  );
}

export function Section({ children, ...heading }: Titled): ReactNode {
  return (
    <Stack component="section" aria-label={heading.title} gap="xs">
      <Heading {...heading} order={2} />
      {children}
    </Stack>
  );
}

/** Stands in for an empty list. `children` say what to do next. */
export function Empty({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children: ReactNode;
}): ReactNode {
  return (
    <Paper p="xl">
      <Stack align="center" gap={6} ta="center">
        <ThemeIcon variant="light" size="lg" radius="xl">
          <Icon />
        </ThemeIcon>
        <Text fw={600}>{title}</Text>
        <Text component="div" c="dimmed" size="sm" maw={440}>
          {children}
        </Text>
      </Stack>
    </Paper>
  );
}
