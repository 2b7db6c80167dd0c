import {
  Badge,
  Button,
  Group,
  NumberInput,
  Paper,
  SimpleGrid,
  Stack,
  Text,
  UnstyledButton,
} from '@mantine/core';
import { HeartPulse, History } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useRead, useWrite } from '../../api/hooks.js';
import { usePages } from '../../api/pages.js';
import type { ItemOf } from '../../api/types.js';
import { MemorySummary } from '../../parts/memory-summary.js';
import { LoadedPages } from '../../parts/paged-list.js';
import { PathTabs } from '../../parts/path-tabs.js';
import { Empty, Screen } from '../../parts/screen.js';
import { Time } from '../../parts/time.js';
import { useSettled } from '../../parts/typing.js';
import { FindingRow } from './finding.js';
import classes from './health.module.css';
import { KIND_LABELS, KINDS, type Kind } from './kinds.js';

type Fix = ItemOf<'list_fixes', 'fixes'>;

const DEEDS: Record<NonNullable<Fix['action']>, string> = {
  resolve: 'Retired the older memory',
  merge: 'Merged two names',
  forget: 'Forgot a memory',
  rescope: 'Moved a memory to a wider ring',
};

function DecidedMemory({ memory_id }: { memory_id: string }): ReactNode {
  const { data: memory, error } = useRead('get_memory', { memory_id });
  if (error) return <Text c="dimmed">{error.message}</Text>;
  return memory && <MemorySummary memory={memory} lines={2} />;
}

function DecidedQuery({ recall_id }: { recall_id: string }): ReactNode {
  const { data: recall, error } = useRead('get_recall', { recall_id });
  if (error) return <Text c="dimmed">{error.message}</Text>;
  return recall && (recall.query ? <q className="written">{recall.query}</q> : <em>The query is erased.</em>);
}

function Decision({ fix }: { fix: Fix }): ReactNode {
  const { fix_id, kind, action, memory_ids, recall_id, recorded_at, undone } = fix;
  const undo = useWrite('undo_fix', { done: 'Undone.' });
  return (
    <Stack role="listitem" gap={8} className={`row ${classes.item}`}>
      <Group justify="space-between" gap="xs">
        <Group gap="xs">
          <Badge color="gray">{KIND_LABELS[kind]}</Badge>
          <Text fw={500}>{action ? DEEDS[action] : 'Dismissed'}</Text>
          <Text size="xs" c="dimmed">
            <Time at={recorded_at} />
          </Text>
        </Group>
        {undone && <Badge color="gray">undone</Badge>}
        {!undone && (
          <Button loading={undo.isPending} onClick={() => undo.mutate({ fix_id })}>
            Undo
          </Button>
        )}
      </Group>
      <div className={classes.evidence}>
        {recall_id && <DecidedQuery recall_id={recall_id} />}
        {[...new Set(memory_ids)].map((memory_id) => (
          <DecidedMemory key={memory_id} memory_id={memory_id} />
        ))}
      </div>
    </Stack>
  );
}

function Decisions(): ReactNode {
  // Few at a time: a fix holds only ids, so each of its memories is a request.
  const pages = usePages('list_fixes', 'fixes', { limit: 10 });
  return (
    <Stack gap="sm">
      <LoadedPages
        pages={pages}
        empty={
          <Empty icon={History} title="Nothing decided yet">
            Approve or dismiss a finding. It is then listed here, where you can undo it.
          </Empty>
        }
      >
        {(fixes) => (
          <Paper role="list" aria-label="Decided" className="rows">
            {fixes.map((fix) => (
              <Decision key={fix.fix_id} fix={fix} />
            ))}
          </Paper>
        )}
      </LoadedPages>
    </Stack>
  );
}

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
