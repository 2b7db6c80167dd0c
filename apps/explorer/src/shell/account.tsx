import {
  ActionIcon,
  Affix,
  Alert,
  Button,
  Group,
  Paper,
  Text,
  useComputedColorScheme,
  useMantineColorScheme,
} from '@mantine/core';
import { LogOut, Moon, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import { announceFailure, useAll, useWrite } from '../api/hooks.js';
import { TextLink } from '../parts/text-link.js';
import { SecretDialog } from '../screens/agents/secret-dialog.js';
import { endedAs, type Token } from '../screens/agents/token-facts.js';
import { useMe } from '../session/me.js';
import { signOut, tabSession } from '../session/session.js';
import { paths } from './paths.js';

const leave = (): void => void signOut().catch(announceFailure);

export function Account(): ReactNode {
  const { name } = useMe();
  const { setColorScheme } = useMantineColorScheme();
  const other = useComputedColorScheme() === 'dark' ? 'light' : 'dark';
  return (
    <Group gap={4} wrap="nowrap" miw={0}>
      <Text size="sm" truncate mr="xs">
        {name}
      </Text>
      <ActionIcon
        variant="default"
        aria-label={`Use the ${other} theme`}
        onClick={() => setColorScheme(other)}
      >
        {other === 'dark' ? <Moon /> : <Sun />}
      </ActionIcon>
      <ActionIcon variant="default" aria-label="Sign out" title="Sign out" onClick={leave}>
        <LogOut />
      </ActionIcon>
    </Group>
  );
}

export function ActingAs(): ReactNode {
  const { name, kind } = useMe();
  if (!tabSession()) return null;
  return (
    <Alert color="yellow" p="xs" mb="md" role="status">
      <Group justify="space-between" gap="xs">
        <span className="written">
          {kind === 'agent'
            ? `You are acting as ${name} in this tab. The audit shows that it is you.`
            : `This tab is signed in as ${name}. The rest of this browser is signed in as somebody else.`}
        </span>
        <Button onClick={leave}>Stop</Button>
      </Group>
    </Alert>
  );
}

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
            <Button loading={issue.isPending} onClick={() => issue.mutate({ name, role: 'owner' })}>
              Get my token
            </Button>
          </Group>
        </Alert>
      </Paper>
    </Affix>
  );
}
