import { NativeSelect, Paper, Stack, Text } from '@mantine/core';
import { Share2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { usePages } from '../../api/pages.js';
import { ConfirmDialog } from '../../parts/confirm.js';
import { PagedList } from '../../parts/paged-list.js';
import { Empty } from '../../parts/screen.js';
import { CoverageDialog } from './coverage-dialog.js';
import { Covered, GrantRow, useIsMine } from './grant-row.js';
import type { Grant } from './wording.js';

function RevokeDialog({ grant, onClose }: { grant: Grant; onClose: () => void }): ReactNode {
  const isMine = useIsMine(grant);
  return (
    <ConfirmDialog
      title="Revoke this grant?"
      action="Revoke"
      verb="revoke_grant"
      args={{ grant_id: grant.grant_id }}
      done="Revoked."
      onClose={onClose}
    >
      <Paper p="sm">
        <Covered grant={grant} />
      </Paper>
      <Text className="written">
        {isMine
          ? `${grant.grantee_name} stops seeing this at once, unless another grant covers it. What they have already read stays known to them. Nothing is deleted, and you can share again.`
          : `You stop seeing this at once, unless another grant covers it. Only ${grant.grantor_name} can share it again.`}
      </Text>
    </ConfirmDialog>
  );
}

/** An expiry, or a turn of the operator's switch, is not announced on the stream. */
export const UNANNOUNCED_POLL_MS = 15_000;

const STATUSES = [{ value: '', label: 'Any status' }, 'live', 'suspended', 'expired', 'revoked'];

const SIDES = {
  by_me: {
    label: 'Shared by me',
    none: 'You have shared nothing',
    cure: 'Share a project or a context here, or one memory from its own page.',
  },
  with_me: {
    label: 'Shared with me',
    none: 'Nothing is shared with you',
    cure: 'Ask a colleague or an agent to share with you. It shows here at once.',
  },
};

export function Grants({ direction }: { direction: keyof typeof SIDES }): ReactNode {
  const [status, setStatus] = useState<Grant['status'] | ''>('');
  const [opened, setOpened] = useState<Grant>();
  const [revoking, setRevoking] = useState<Grant>();
  const pages = usePages(
    'list_grants',
    'grants',
    { direction, status: status || undefined, limit: 100 },
    { refetchInterval: UNANNOUNCED_POLL_MS },
  );
  const { label, none, cure } = SIDES[direction];
  return (
    <Stack gap="xs">
      <NativeSelect
        aria-label="Status"
        size="xs"
        w={140}
        data={STATUSES}
        value={status}
        onChange={({ target }) => setStatus(target.value as typeof status)}
      />
      <PagedList
        label={label}
        pages={pages}
        keyOf={({ grant_id }) => grant_id}
        empty={
          <Empty icon={Share2} title={status ? `No grant is ${status}` : none}>
            {status ? 'Choose another status.' : cure}
          </Empty>
        }
      >
        {(grant) => (
          <GrantRow grant={grant} onOpen={() => setOpened(grant)} onRevoke={() => setRevoking(grant)} />
        )}
      </PagedList>
      {opened && <CoverageDialog grant={opened} onClose={() => setOpened(undefined)} />}
      {revoking && <RevokeDialog grant={revoking} onClose={() => setRevoking(undefined)} />}
    </Stack>
  );
}
