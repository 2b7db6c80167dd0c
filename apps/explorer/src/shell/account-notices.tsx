import { Affix, Alert, Button, Group, Paper, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAll, useWrite } from '../api/hooks.js';
import { TextLink } from '../parts/text-link.js';
import { SecretDialog } from '../screens/agents/secret-dialog.js';
import { endedAs, type Token } from '../screens/agents/token-facts.js';
import { useMe } from '../session/me.js';
import { paths } from './paths.js';

const makesSignIns = (token: Token): boolean =>
  token.role === 'owner' && !token.browser && !token.read_only && !endedAs(token);

export function SeenByInviter(): ReactNode {
  const { user_id, invitation_open } = useMe();
  if (!invitation_open) return null;
  return (
    <Text size="sm" c="dimmed" mb="md">
      Whoever invited you still has a way in. <TextLink to={paths.principal(user_id)}>Lock them out</TextLink>
    </Text>
  );
}

/** Warns a person whose only credential is this sign-in. Nobody else can issue them a token if they sign out. */
export function LockoutWarning(): ReactNode {
  const { kind, name } = useMe();
  const tokens = useAll('list_tokens', 'tokens', {});
  const issue = useWrite('create_token');
  if (issue.data) return <SecretDialog title="Your own token" issued={issue.data} onClose={issue.reset} />;
  if (kind !== 'human' || !tokens.data || tokens.data.some(makesSignIns)) return null;
  return (
    <Affix position={{ bottom: 16, right: 16 }} zIndex={150} maw="min(26rem, 100vw - 2rem)">
      <Paper shadow="md">
        <Alert color="yellow" p="xs" role="status">
          <Group justify="space-between" gap="xs">
            This sign-in is your only way in. Get a token and keep it safe: with it, engram open signs you in
            again.
            <Button
              variant="default"
              loading={issue.isPending}
              onClick={() => issue.mutate({ name, role: 'owner' })}
            >
              Get my token
            </Button>
          </Group>
        </Alert>
      </Paper>
    </Affix>
  );
}
