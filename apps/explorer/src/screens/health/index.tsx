import { Group, NumberInput, Paper, SimpleGrid, Stack, Text, UnstyledButton } from '@mantine/core';
import { HeartPulse } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useRead } from '../../api/hooks.js';
import { usePages } from '../../api/pages.js';
import { LoadedPages } from '../../parts/paged-list.js';
import { PathTabs } from '../../parts/path-tabs.js';
import { Empty, Screen } from '../../parts/screen.js';
import { useSettled } from '../../parts/typing.js';
import { Decisions } from './decisions.js';
import { FindingRow } from './finding.js';
import classes from './health.module.css';
import { KIND_LABELS, KINDS, type Kind } from './kinds.js';

/** The server stops counting findings at this number. */
const MOST = 200;

interface CountsProps {
  counts: Record<Kind, number> | undefined;
  chosen: Kind | undefined;
  onChoose: (kind: Kind | undefined) => void;
}

function Counts({ counts, chosen, onChoose }: CountsProps): ReactNode {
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

const THRESHOLDS = [
  { key: 'stale_days', label: 'Stale after days unused', usual: '180' },
  { key: 'idle_days', label: 'Unreachable after days idle', usual: '30' },
] as const;

function Report(): ReactNode {
  const [kind, setKind] = useState<Kind>();
  const [typed, setTyped] = useState<{ stale_days?: number; idle_days?: number }>({});
  const days = useSettled(typed);
  const summary = useRead('check_knowledge', { ...days, limit: 1 });
  const pages = usePages('check_knowledge', 'findings', { ...days, kind, limit: 50 });
  return (
    <Stack gap="sm">
      <Counts counts={summary.data?.counts} chosen={kind} onChoose={setKind} />
      <Group gap="xs">
        {THRESHOLDS.map(({ key, label, usual }) => (
          <NumberInput
            key={key}
            size="xs"
            w={168}
            label={label}
            placeholder={usual}
            hideControls
            allowNegative={false}
            allowDecimal={false}
            onChange={(value) => setTyped({ ...typed, [key]: value === '' ? undefined : Number(value) })}
          />
        ))}
      </Group>
      <LoadedPages
        pages={pages}
        empty={
          <Empty icon={HeartPulse} title={kind ? 'Nothing of this kind' : 'Nothing to mend'}>
            {kind
              ? 'Choose the kind again to see every finding.'
              : 'Come back when your agents have written more, or lower the days above to look harder.'}
          </Empty>
        }
      >
        {(findings) => (
          <Paper role="list" aria-label="Findings" className="rows">
            {findings.map((finding) => (
              <FindingRow key={finding.finding_id} finding={finding} />
            ))}
          </Paper>
        )}
      </LoadedPages>
    </Stack>
  );
}

export default function Health(): ReactNode {
  return (
    <Screen
      title="Knowledge health"
      about="What is wrong with your memories. Nothing changes until you approve, and each fix can be undone."
    >
      <PathTabs
        tabs={[
          { path: '/health', label: 'Findings', view: <Report /> },
          { path: '/health/decided', label: 'Decided', view: <Decisions /> },
        ]}
      />
    </Screen>
  );
}
