import { Paper, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useRead } from '../../../api/hooks.js';
import { usePrincipalName, useProjectName } from '../../../api/names.js';
import type { ItemOf, Situation } from '../../../api/types.js';
import { Loaded } from '../../../parts/loaded.js';
import { Section } from '../../../parts/screen.js';
import { useMe } from '../../../session/me.js';

interface Reader {
  user_id: string;
  grant_id?: string;
  recall_with: Situation;
  also_project_id?: string;
}

const WITHHELD: Record<ItemOf<'audit_access', 'withheld'>['reason'], string> = {
  revoked: 'the grant is revoked',
  expired: 'the grant has expired',
  sharing_off: 'sharing is off on this server',
  owner_disabled: 'the owner is disabled',
  grantee_not_marked: 'they may not receive grants',
  grantee_disabled: 'they are disabled',
  not_current: 'this version is not current',
  task_note: 'task notes are never shared',
  sensitive: 'it holds a credential, and is shared only by itself',
  not_valid: 'it does not hold at present',
  bound_elsewhere: 'the grant is bound to another context',
};

export function Readers({ readers }: { readers: Reader[] }): ReactNode {
  const me = useMe();
  const nameOf = usePrincipalName();
  const projectName = useProjectName();
  function where({
    recall_with: { active_project_id, context_id, task_id },
    also_project_id,
  }: Reader): string {
    const places = [
      ...[active_project_id, also_project_id].map((id) => id && `project ${projectName(id)}`),
      context_id && `context ${context_id}`,
      task_id && `task ${task_id}`,
    ].filter(Boolean);
    return places.length ? `in ${places.join(' and ')}` : 'everywhere';
  }
  return (
    <Stack gap={4} role="list">
      {readers.map((reader) => (
        <Text key={reader.grant_id ?? reader.user_id} role="listitem" size="sm" className="written">
          {reader.user_id === me.user_id ? 'You' : nameOf(reader.user_id)}{' '}
          <Text span inherit c="dimmed">
            · {where(reader)}
          </Text>
        </Text>
      ))}
    </Stack>
  );
}

export function WhoCanSee({ memoryId }: { memoryId: string }): ReactNode {
  const nameOf = usePrincipalName();
  const access = useRead('audit_access', { memory_id: memoryId });
  return (
    <Section title="Who can see it now">
      <Loaded query={access}>
        {({ readers, withheld }) => (
          <Paper px="md" py="sm">
            {readers.length ? <Readers readers={readers} /> : <Text size="sm">Nobody recalls it.</Text>}
            {withheld.map(({ user_id, grant_id, reason }) => (
              <Text key={grant_id} size="sm" c="dimmed" mt={4} className="written">
                Not {nameOf(user_id)}: {WITHHELD[reason]}.
              </Text>
            ))}
          </Paper>
        )}
      </Loaded>
    </Section>
  );
}
