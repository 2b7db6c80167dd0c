import { Badge, Button, Group, Stack, Text } from '@mantine/core';
import { compact } from 'es-toolkit';
import type { ReactNode } from 'react';
import { useRead } from '../../api/hooks.js';
import { useProjectName } from '../../api/names.js';
import { RowLink } from '../../parts/text-link.js';
import { formatTime } from '../../parts/time.js';
import { useMe } from '../../session/me.js';
import { withQuery } from '../../shell/paths.js';
import { bindingOf, coverageOf, placesIn, type Grant } from './wording.js';

const STATUS_COLORS = { live: 'green', suspended: 'yellow', expired: 'gray', revoked: 'gray' };
const ORIGINS = {
  share: 'shared',
  grant_back: 'granted back for a hand-off',
  team: 'shared with the agent’s owner',
};

export const useIsMine = ({ grantor_user_id }: Grant): boolean => useMe().user_id === grantor_user_id;

function OneMemory({ memoryId, declare }: { memoryId: string; declare: Grant['recall_with'] }): ReactNode {
  const { data: memory, error } = useRead('get_memory', { memory_id: memoryId, ...declare });
  if (error || !memory) return <Text c="dimmed">One memory{error && ', which cannot be opened'}</Text>;
  return (
    <RowLink to={withQuery(`/memories/${memoryId}`, { ...declare })} lineClamp={2}>
      {memory.content ?? <em>The text is erased.</em>}
    </RowLink>
  );
}

export function Covered({ grant }: { grant: Grant }): ReactNode {
  const isMine = useIsMine(grant);
  const places = placesIn([coverageOf(grant)], useProjectName());
  if (!grant.memory_id) return <Text className="written">All memories anchored to {places}</Text>;
  if (!isMine && !grant.recall_with)
    return <Text c="dimmed">One memory, which this grant does not show now</Text>;
  return <OneMemory memoryId={grant.memory_id} declare={isMine ? undefined : grant.recall_with} />;
}

function ending({ status, expires_at, revoked_at, revoked_by, ...grant }: Grant): string | undefined {
  const names = { [grant.grantor_user_id]: grant.grantor_name, [grant.grantee_user_id]: grant.grantee_name };
  const revoker = revoked_by && names[revoked_by];
  if (revoked_at && grant.left_project_id)
    return `ended ${formatTime(revoked_at)}, as one of you left the project`;
  if (revoked_at) return `revoked ${formatTime(revoked_at)}${revoker ? ` by ${revoker}` : ''}`;
  return expires_at && `${status === 'expired' ? 'expired' : 'expires'} ${formatTime(expires_at)}`;
}

export function GrantRow({
  grant,
  onOpen,
  onRevoke,
}: {
  grant: Grant;
  onOpen: () => void;
  onRevoke: () => void;
}): ReactNode {
  const isMine = useIsMine(grant);
  const bound = placesIn([bindingOf(grant)], useProjectName());
  const { status, origin, recorded_at } = grant;
  const stands = status === 'live' || status === 'suspended';
  return (
    <Group justify="space-between" align="flex-start" gap="xs">
      <Stack gap={4} flex="1 1 16rem" miw={0}>
        <Group gap="xs">
          <Text fw={600} className="written">
            {isMine ? `To ${grant.grantee_name}` : `From ${grant.grantor_name}`}
          </Text>
          <Badge color={STATUS_COLORS[status]}>{status}</Badge>
        </Group>
        <Covered grant={grant} />
        <Text c="dimmed" size="xs" className="written">
          {compact([
            `${ORIGINS[origin]} ${formatTime(recorded_at)}`,
            bound && `only in ${bound}`,
            ending(grant),
            status === 'suspended' && 'sharing is off, an account is disabled, or the grantee is not marked',
          ]).join(' · ')}
        </Text>
      </Stack>
      <Group gap="xs">
        {!grant.memory_id && (isMine ? stands : status === 'live') && (
          <Button onClick={onOpen}>{isMine ? 'See memories' : 'Search'}</Button>
        )}
        {stands && <Button onClick={onRevoke}>Revoke</Button>}
      </Group>
    </Group>
  );
}
