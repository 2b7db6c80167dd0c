import { Button, Group, Stack, Text, Textarea } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import { useRead, useWrite } from '../../api/hooks.js';
import { useProjectName } from '../../api/names.js';
import { FormDialog } from '../../parts/dialog.js';
import { Loaded } from '../../parts/loaded.js';
import { useMay } from '../../session/may.js';
import { ProposalText, type Proposal } from './proposal-text.js';

type Decision = 'approve' | 'reject';

function DecisionDialog({
  proposal: { proposal_id, project_id, proposer_name, revises, role = 'reference' },
  decision,
  onClose,
}: {
  proposal: Proposal;
  decision: Decision;
  onClose: () => void;
}): ReactNode {
  const [reason, setReason] = useInputState('');
  const projectName = useProjectName();
  const review = useWrite('review_proposal', {
    showsError: true,
    done: ({ status }) => `The proposal is ${status}.`,
    onSuccess: onClose,
  });
  const action = decision === 'approve' ? 'Approve' : 'Reject';
  const becomes = revises ? 'the article’s next revision' : role === 'brief' ? 'the brief' : 'a reference';
  return (
    <FormDialog
      title={`${action} this proposal?`}
      action={action}
      write={review}
      onSubmit={() => review.mutate({ proposal_id, decision, reason: reason.trim() || undefined })}
      onClose={onClose}
    >
      <Text className="written">
        {decision === 'approve'
          ? `The text becomes ${becomes}, which every member of “${projectName(project_id)}” can read.`
          : 'The project stays as it is.'}{' '}
        The decision is final.
      </Text>
      <Textarea
        label="Reason"
        description={<span className="written">Optional. {proposer_name} can read it.</span>}
        data-autofocus
        value={reason}
        onChange={setReason}
      />
    </FormDialog>
  );
}

export function ProposalReview({ proposalId }: { proposalId: string }): ReactNode {
  const may = useMay();
  const [decision, setDecision] = useState<Decision>();
  return (
    <Loaded query={useRead('get_proposal', { proposal_id: proposalId })}>
      {(proposal) => (
        <Stack gap="sm">
          <ProposalText proposal={proposal} />
          <Group justify="flex-end" gap="xs">
            <Button onClick={() => setDecision('reject')}>Reject</Button>
            {may.share && (
              <Button variant="filled" onClick={() => setDecision('approve')}>
                Approve
              </Button>
            )}
          </Group>
          {decision && (
            <DecisionDialog proposal={proposal} decision={decision} onClose={() => setDecision(undefined)} />
          )}
        </Stack>
      )}
    </Loaded>
  );
}
