import { Alert, Button, Center, Code, Group, Image, Loader, Paper, Stack, Text, Title } from '@mantine/core';
import { useHash } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import type { EngramError } from 'engram/client';
import type { ReactNode } from 'react';
import { useRead } from '../api/hooks.js';
import { Loaded } from '../parts/loaded.js';
import mark from '../shell/mark.svg';
import { MeContext } from './me.js';
import { isSignedIn, linkSecretIn, signIn, startOver } from './session.js';

const SPENT = 'This link has been used, or has lapsed. Each link works once.';

function Door({ children }: { children?: ReactNode }): ReactNode {
  return (
    <Center component="main" mih="100dvh" p="md">
      <Paper p="xl" maw={420}>
        <Stack>
          <Group gap="xs">
            <Image src={mark} alt="" w={28} />
            <Title>Sign in to Engram</Title>
          </Group>
          {children}
          <Text>There is no password. This command makes a one-time link and opens it:</Text>
          <Code block>engram open</Code>
          <Text c="dimmed" size="sm">
            Away from the server, set ENGRAM_URL and ENGRAM_TOKEN for it. With no account yet, ask an
            administrator for an invitation.
          </Text>
        </Stack>
      </Paper>
    </Center>
  );
}

function SigningIn({ secret }: { secret: string }): ReactNode {
  // This is a query, so that the link is sent once however often this renders.
  const { error } = useQuery<null, EngramError>({
    queryKey: ['sign-in', secret],
    queryFn: () => signIn(secret).then(() => null),
    staleTime: 'static',
    refetchOnWindowFocus: false,
    meta: { withoutSession: true },
  });
  if (!error)
    return (
      <Center mih="100dvh">
        <Loader role="status" aria-label="Signing in" />
      </Center>
    );
  return (
    <Door>
      <Alert color="red">{error.code === 'unauthenticated' ? SPENT : error.message}</Alert>
      {isSignedIn && (
        <Button variant="filled" onClick={startOver}>
          Go on with the sign-in that you have
        </Button>
      )}
    </Door>
  );
}

function Identified({ children }: { children: ReactNode }): ReactNode {
  const identity = useRead('whoami', {});
  // Once the caller is known, each screen reports its own failures.
  const error = identity.data ? null : identity.error;
  return (
    <Loaded query={{ ...identity, error }}>{(me) => <MeContext value={me}>{children}</MeContext>}</Loaded>
  );
}

export function Entrance({ children }: { children: ReactNode }): ReactNode {
  const secret = linkSecretIn(useHash({ getInitialValueInEffect: false })[0]);
  if (secret) return <SigningIn secret={secret} />;
  return isSignedIn ? <Identified>{children}</Identified> : <Door />;
}
