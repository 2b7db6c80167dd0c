import { Button, Group, Stack, Text } from '@mantine/core';
import { sortBy } from 'es-toolkit';
import { Send } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAll, useRead, useWrite } from '../../api/hooks.js';
import { usePrincipalName } from '../../api/names.js';
import { Loaded, type Reading } from '../../parts/loaded.js';
import { Empty } from '../../parts/screen.js';
import { useMe } from '../../session/me.js';
import { Cards, type Card } from './cards.js';
import { ProposalText } from './proposal.js';
import { RecapItems } from './recap.js';

function Withdrawal({ label, onClick }: { label: string; onClick: () => void }): ReactNode {
  return (
    <Group justify="space-between" gap="xs">
      <Text c="dimmed" size="sm">
        What you withdraw leaves their inbox for good. You can send it anew.
      </Text>
      <Button onClick={onClick}>{label}</Button>
    </Group>
  );
}

function SentRecap({ recapId: recap_id }: { recapId: string }): ReactNode {
  const { mutate: withdraw } = useWrite('withdraw_recap', { done: 'Withdrawn.' });
  return (
    <Loaded query={useRead('get_recap', { recap_id })}>
      {({ items }) => (
        <Stack gap="sm">
          <RecapItems items={items}>
            {({ memory_id }) => (
              <Button onClick={() => withdraw({ recap_id, memory_ids: [memory_id] })}>Withdraw</Button>
            )}
          </RecapItems>
          <Withdrawal label="Withdraw all" onClick={() => withdraw({ recap_id })} />
        </Stack>
      )}
    </Loaded>
  );
}

function SentProposal({ proposalId: proposal_id }: { proposalId: string }): ReactNode {
  const { mutate: withdraw } = useWrite('withdraw_proposal', { done: 'Withdrawn.' });
  return (
    <Loaded query={useRead('get_proposal', { proposal_id })}>
      {(proposal) => (
        <Stack gap="sm">
          <ProposalText proposal={proposal} />
          <Withdrawal label="Withdraw proposal" onClick={() => withdraw({ proposal_id })} />
        </Stack>
      )}
    </Loaded>
  );
}

function useSentCards(): Reading<Card[]> {
  const me = useMe();
  const nameOf = usePrincipalName();
  const recaps = useAll('list_recaps', 'recaps', { direction: 'by_me' });
  const proposals = useAll('list_proposals', 'proposals', { status: 'pending' });
  const handOffs = recaps.data
    ?.filter(({ kind, pending_count }) => kind === 'hand_off' && pending_count > 0)
    .map((recap): Card => ({
      ...recap,
      id: recap.recap_id,
      kind: 'hand-off',
      title: `${recap.pending_count} pending with ${nameOf(recap.receiver_user_id)}`,
      body: <SentRecap recapId={recap.recap_id} />,
    }));
  const proposed = proposals.data
    ?.filter(({ proposer_user_id }) => proposer_user_id === me.user_id)
    .map((proposal): Card => ({
      ...proposal,
      id: proposal.proposal_id,
      kind: 'proposal',
      title: proposal.title ?? 'An erased article',
      body: <SentProposal proposalId={proposal.proposal_id} />,
    }));
  return {
    data: handOffs && proposed && sortBy([...handOffs, ...proposed], ['recorded_at']),
    error: recaps.error ?? proposals.error,
    refetch: () => Promise.all([recaps.refetch(), proposals.refetch()]),
  };
}

export function Sent(): ReactNode {
  return (
    <Loaded query={useSentCards()}>
      {(cards) =>
        cards.length > 0 ? (
          <Cards cards={cards} />
        ) : (
          <Empty icon={Send} title="Nothing that you sent is pending">
            Your hand-offs and proposals stay here until they are decided, so that you can withdraw them.
          </Empty>
        )
      }
    </Loaded>
  );
}
