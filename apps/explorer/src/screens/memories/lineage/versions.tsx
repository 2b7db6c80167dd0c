import { Anchor, Badge, Button, Group, Paper, Stack, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { MemoryMarks } from '../../../parts/memory-summary.js';
import { Section } from '../../../parts/screen.js';
import { paths } from '../../../shell/paths.js';
import { RevertDialog } from '../changes/revert-dialog.js';
import { colorOf } from './labels.js';
import type { Version } from './moments.js';

export function Versions({ versions, shownId }: { versions: Version[]; shownId: string }): ReactNode {
  const [wanted, setWanted] = useState<Version>();
  const hasCurrent = versions.some(({ status }) => status === 'current');
  const rows = versions.map((version, at) => (
    <Group key={version.memory_id} role="listitem" className="row" gap="sm" wrap="nowrap" align="flex-start">
      <Badge color={colorOf(at + 1)} flex="none">
        v{at + 1}
      </Badge>
      <Stack gap={4} flex={1} miw={0} align="flex-start">
        <Anchor
          component={Link}
          href={paths.memory(version)}
          aria-current={version.memory_id === shownId ? 'page' : undefined}
          c="inherit"
          lineClamp={3}
          className="written"
        >
          {version.content ?? <em>The text is erased.</em>}
        </Anchor>
        {version.reason && (
          <Text c="dimmed" size="sm" className="written">
            Reason for its last change: {version.reason}
          </Text>
        )}
        <MemoryMarks memory={version} />
        {['superseded', 'forgotten'].includes(version.status) && (
          <Button size="compact-xs" fz="xs" onClick={() => setWanted(version)}>
            {hasCurrent ? 'Revert to' : 'Restore'} v{at + 1}
          </Button>
        )}
      </Stack>
    </Group>
  ));
  return (
    <Section title="Versions">
      <Paper style={{ overflow: 'clip' }}>
        <Stack role="list" gap={0} mb={-1}>
          {rows.reverse()}
        </Stack>
      </Paper>
      {wanted && <RevertDialog memory={wanted} replaces={hasCurrent} onClose={() => setWanted(undefined)} />}
    </Section>
  );
}
