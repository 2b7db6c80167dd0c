import { Checkbox, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Controlled } from '../../parts/typing.js';
import type { Principal, Role } from './accounts.js';

export const ROLES: Record<Role, { label: string; description: string }> = {
  admin: {
    label: 'Administrator',
    description: 'Invites people, changes settings and can stop any account.',
  },
  agent_manager: { label: 'Agent manager', description: 'Creates agents and owns them.' },
  auditor: { label: 'Auditor', description: 'Sees what everybody did, without the text.' },
};

export function RoleFields({
  kind,
  value,
  onChange,
}: Controlled<Role[]> & Pick<Principal, 'kind'>): ReactNode {
  const offered = Object.entries(ROLES).filter(([role]) => kind === 'human' || role !== 'admin');
  return (
    <Checkbox.Group label="Roles" value={value} onChange={onChange}>
      <Stack gap="xs" mt={4}>
        {offered.map(([role, words]) => (
          <Checkbox key={role} value={role} {...words} />
        ))}
      </Stack>
    </Checkbox.Group>
  );
}
