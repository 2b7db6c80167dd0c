import { Button, Group, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { useWrite } from '../../api/hooks.js';
import { ConfirmDialog } from '../../parts/confirm.js';
import type { Finding } from './kinds.js';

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
export function Verdict({ finding, proposal }: VerdictProps): ReactNode {
  const { finding_id, fix } = finding;
  const [isConfirming, confirmation] = useDisclosure();
  const approval = useWrite('fix_knowledge', { done: FIXED });
  const dismissal = useWrite('fix_knowledge', { done: DISMISSED });
  const approve = (): void => approval.mutate({ finding_id, decision: 'approve' });
  return (
    <Group gap="xs">
      {fix && (
        <Button
          variant="default"
          loading={approval.isPending}
          onClick={fix.action === 'rescope' ? confirmation.open : approve}
        >
          Approve
        </Button>
      )}
      <Button
        variant="default"
        loading={dismissal.isPending}
        onClick={() => dismissal.mutate({ finding_id, decision: 'dismiss' })}
      >
        Dismiss
      </Button>
      {isConfirming && <MoveDialog finding={finding} proposal={proposal} onClose={confirmation.close} />}
    </Group>
  );
}
