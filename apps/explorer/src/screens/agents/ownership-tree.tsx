import { Badge, Box, Group, Text, ThemeIcon } from '@mantine/core';
import { Bot, User } from 'lucide-react';
import type { ReactNode } from 'react';
import { Rows } from '../../parts/rows.js';
import { RowLink } from '../../parts/text-link.js';
import { useMe } from '../../session/me.js';
import { paths } from '../../shell/paths.js';
import { ownersOf, type Principal } from './accounts.js';
import { ROLES } from './role-fields.js';

function Branch({ principal, all }: { principal: Principal; all: Principal[] }): ReactNode {
  const me = useMe();
  const { user_id, name, kind, roles, grantee, disabled, description, email } = principal;
  const agents = all.filter(({ owner_user_id }) => owner_user_id === user_id);
  return (
    <li>
      <Group className="row" wrap="nowrap" gap="sm">
        <ThemeIcon variant="light" color={kind === 'agent' ? undefined : 'gray'} radius="xl">
          {kind === 'agent' ? <Bot role="img" aria-label="Agent" /> : <User role="img" aria-label="Person" />}
        </ThemeIcon>
        <Box flex={1} miw={0}>
          <Group gap={6}>
            <RowLink to={paths.principal(user_id)} fw={600}>
              {name}
            </RowLink>
            {user_id === me.user_id && <Badge color="gray">you</Badge>}
            {roles.map((role) => (
              <Badge key={role} color="gray">
                {ROLES[role].label}
              </Badge>
            ))}
            {kind === 'agent' && grantee && <Badge>grantee</Badge>}
            {disabled && <Badge color="yellow">disabled</Badge>}
            {ownersOf(principal, all).some((owner) => owner.disabled) && (
              <Badge color="yellow">owner disabled</Badge>
            )}
          </Group>
          <Text c="dimmed" size="sm" lineClamp={2} className="written">
            {description ?? email}
          </Text>
        </Box>
      </Group>
      {agents.length > 0 && (
        <Box component="ul" ps="xl" style={{ listStyle: 'none' }} aria-label={`Agents of ${name}`}>
          {agents.map((agent) => (
            <Branch key={agent.user_id} principal={agent} all={all} />
          ))}
        </Box>
      )}
    </li>
  );
}

export function OwnershipTree({ roots, all }: { roots: Principal[]; all: Principal[] }): ReactNode {
  return (
    <Rows>
      {roots.map((root) => (
        <Branch key={root.user_id} principal={root} all={all} />
      ))}
    </Rows>
  );
}
