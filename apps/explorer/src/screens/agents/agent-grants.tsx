import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAll } from '../../api/hooks.js';
import { useProjectName } from '../../api/names.js';
import { ConfirmButton } from '../../parts/confirm.js';
import { Loaded } from '../../parts/loaded.js';
import { Row, Rows } from '../../parts/rows.js';
import { Section } from '../../parts/screen.js';
import { coverageOf, placesIn, type Grant } from '../sharing/wording.js';
import type { Principal } from './accounts.js';

const NONE = { by_me: 'It shares nothing.', with_me: 'Nothing is shared with it.' };

function GrantRow({ grant }: { grant: Grant }): ReactNode {
  const { grant_id, grantor_name, grantee_name, memory_id, status } = grant;
  const places = placesIn([coverageOf(grant)], useProjectName());
  const sides = `${grantor_name} to ${grantee_name}`;
  const revoke = (
    <ConfirmButton
      verb="revoke_grant"
      args={{ grant_id }}
      action="Revoke"
      subject={sides}
      title="Revoke this grant?"
    >
      {grantee_name} stops seeing this at once, unless another grant covers it. Nothing is deleted.
    </ConfirmButton>
  );
  return (
    <Row actions={revoke}>
      <Text size="sm" fw={600} className="written">
        {sides}
      </Text>
      <Text c="dimmed" size="xs" className="written">
        {memory_id ? `One memory, ${memory_id}` : `All memories anchored to ${places}`} · {status}
      </Text>
    </Row>
  );
}

function Ledger({ agent, direction }: { agent: Principal; direction: keyof typeof NONE }): ReactNode {
  return (
    <Loaded query={useAll('list_grants', 'grants', { user_id: agent.user_id, direction })}>
      {(grants) => (
        <Rows empty={NONE[direction]}>
          {grants
            .filter(({ status }) => status === 'live' || status === 'suspended')
            .map((grant) => (
              <GrantRow key={grant.grant_id} grant={grant} />
            ))}
        </Rows>
      )}
    </Loaded>
  );
}

export function AgentGrants({ agent }: { agent: Principal }): ReactNode {
  return (
    <Section title="Grants" about="You can end them. Owning an agent does not let you read its memories.">
      <Ledger agent={agent} direction="by_me" />
      <Ledger agent={agent} direction="with_me" />
    </Section>
  );
}
