import { Badge, Button, Group, Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { useWrite } from '../../api/hooks.js';
import { usePrincipalName, useProjectName } from '../../api/names.js';
import { ConfirmDialog } from '../../parts/confirm.js';
import { MemorySummary } from '../../parts/memory-summary.js';
import classes from './health.module.css';
import { KIND_LABELS, type Finding } from './kinds.js';

interface VerdictProps {
  finding: Finding;
  proposal: string | undefined;
}

const FIXED = 'Fixed. You can undo it under Decided.';
const DISMISSED = 'Dismissed. You can undo it under Decided.';

function MoveDialog({ finding, proposal, onClose }: VerdictProps & { onClose: () => void }): ReactNode {
  return (
    <ConfirmDialog
      title="Move this memory to a wider ring?"
      action="Move"
      verb="fix_knowledge"
      args={{ finding_id: finding.finding_id, decision: 'approve' }}
      done={FIXED}
      onClose={onClose}
    >
      <Text c="dimmed" lineClamp={4} className="written">
        {finding.memories?.[0]?.content}
      </Text>
      <Text className="written">{proposal}</Text>
    </ConfirmDialog>
  );
}

/** Approves or dismisses a fix. Only a move asks for confirmation, since nobody can be made to unread a memory. */
function Verdict({ finding, proposal }: VerdictProps): ReactNode {
  const { finding_id, fix } = finding;
  const [isConfirming, confirmation] = useDisclosure();
  const approval = useWrite('fix_knowledge', { done: FIXED });
  const dismissal = useWrite('fix_knowledge', { done: DISMISSED });
  const approve = (): void => approval.mutate({ finding_id, decision: 'approve' });
  return (
    <Group gap="xs">
      {fix && (
        <Button loading={approval.isPending} onClick={fix.action === 'rescope' ? confirmation.open : approve}>
          Approve
        </Button>
      )}
      <Button
        loading={dismissal.isPending}
        onClick={() => dismissal.mutate({ finding_id, decision: 'dismiss' })}
      >
        Dismiss
      </Button>
      {isConfirming && <MoveDialog finding={finding} proposal={proposal} onClose={confirmation.close} />}
    </Group>
  );
}

const ID = /\b(?:mem_|user_|project:)\w+/g;
const letterAt = (at: number): string => String.fromCharCode(65 + at);

/** The server's sentences hold ids. Here a memory goes by its letter, and the rest by name. */
function useWording({ memories = [] }: Finding): (sentence: string) => string {
  const [principalName, projectName] = [usePrincipalName(), useProjectName()];
  return (sentence) =>
    sentence.replace(ID, (id) => {
      const at = memories.findIndex(({ memory_id }) => memory_id === id);
      if (at < 0) return projectName(principalName(id));
      return memories.length > 1 ? letterAt(at) : 'this memory';
    });
}

function Evidence({ finding: { memories = [], query } }: { finding: Finding }): ReactNode {
  return (
    <div className={classes.evidence}>
      {query && <q className="written">{query}</q>}
      {memories.map((memory, at) => (
        <Group key={`${at} ${memory.memory_id}`} gap="xs" wrap="nowrap" align="flex-start">
          {memories.length > 1 && (
            <Text fw={600} c="dimmed">
              {letterAt(at)}
            </Text>
          )}
          <MemorySummary memory={memory} />
        </Group>
      ))}
    </div>
  );
}

export function FindingRow({ finding }: { finding: Finding }): ReactNode {
  const worded = useWording(finding);
  const { kind, detail, fix } = finding;
  const proposal = fix && worded(fix.description);
  return (
    <Stack role="listitem" gap={8} className={`row ${classes.item}`}>
      <Group gap="xs">
        <Badge color="gray">{KIND_LABELS[kind]}</Badge>
        <Text fw={500} className="written">
          {worded(detail)}
        </Text>
      </Group>
      <Evidence finding={finding} />
      <Group justify="space-between" gap="xs">
        <Text size="sm" flex="1 1 16rem" className="written">
          <Text span inherit c="dimmed">
            {proposal ? 'Proposed fix: ' : 'No fix is proposed.'}
            {kind === 'unanswered' && ' Remember the answer, or dismiss this.'}
          </Text>
          {proposal}
        </Text>
        <Verdict finding={finding} proposal={proposal} />
      </Group>
    </Stack>
  );
}
