import { Alert, Button, Group, SimpleGrid, Stack, TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { Route, Switch, useLocation } from 'wouter';
import { useWrite } from '../../api/hooks.js';
import { CopyField } from '../../parts/copy-field.js';
import { Problem } from '../../parts/loaded.js';
import { PathTabs } from '../../parts/path-tabs.js';
import { Screen, Section } from '../../parts/screen.js';
import { useMay, useMe } from '../../session/me.js';
import { paths } from '../../shell/paths.js';
import { EventLog } from './event-log.js';
import { Quarantines, QuarantineScreen } from './quarantines.js';
import { TimelineScreen } from './timeline-screen.js';
import { AccountPicker, TokenPicker } from './tokens.js';

function VerifyLog(): ReactNode {
  const [earlier, setEarlier] = useState('');
  // It walks the whole log, so it runs when asked, and not whenever the screen is read again.
  const verify = useWrite('verify_log', { showsError: true });
  const { data: verdict } = verify;
  return (
    <Section title="Verify the log" about="Finds an event that was edited, removed or reordered.">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          verify.mutate({ digest: earlier.trim() || undefined });
        }}
      >
        <Group gap="xs" align="flex-end" wrap="nowrap">
          <TextInput
            label="Earlier digest"
            placeholder="If you noted one"
            flex={1}
            value={earlier}
            onChange={({ target }) => {
              setEarlier(target.value);
              verify.reset();
            }}
          />
          <Button type="submit" size="sm" loading={verify.isPending}>
            Verify
          </Button>
        </Group>
      </form>
      <Problem error={verify.error} />
      {verdict && (
        <Alert color={verdict.intact ? 'green' : 'red'} p="sm" className="written">
          {verdict.intact
            ? `The log is intact${earlier.trim() && ', and begins with what that digest covered'}.`
            : `The check failed. ${verdict.problem}`}
        </Alert>
      )}
      {verdict?.digest && (
        <CopyField
          label="Digest to note"
          about="Keep it outside this server. Only that exposes a rewrite of the whole log."
          value={verdict.digest}
        />
      )}
    </Section>
  );
}

function Tokens(): ReactNode {
  const me = useMe();
  const [, navigate] = useLocation();
  const [userId, setUserId] = useState<string | undefined>(me.user_id);
  return (
    <Stack>
      <Section title="A token’s timeline">
        <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="xs">
          <AccountPicker label="Account" allowDeselect={false} value={userId} onChange={setUserId} />
          <TokenPicker
            label="Token or sign-in"
            placeholder="Choose one to open it"
            userId={userId}
            value={undefined}
            onChange={(tokenId) => tokenId && navigate(paths.timeline(tokenId))}
          />
        </SimpleGrid>
      </Section>
      <Quarantines />
    </Stack>
  );
}

function Overview(): ReactNode {
  return (
    <Screen title="Audit" about="See what a token wrote and read, and take back what it did.">
      {useMay().audit ? (
        <PathTabs
          tabs={[
            { path: '/audit', label: 'Tokens', view: <Tokens /> },
            { path: '/audit/log', label: 'Event log', view: <EventLog /> },
            { path: '/audit/verify', label: 'Verify', view: <VerifyLog /> },
          ]}
        />
      ) : (
        <Tokens />
      )}
    </Screen>
  );
}

export default function Audit(): ReactNode {
  return (
    <Switch>
      <Route path="/audit/tokens/:tokenId">
        {({ tokenId }) => <TimelineScreen key={tokenId} tokenId={tokenId} />}
      </Route>
      <Route path="/audit/quarantines/:id">
        {({ id }) => <QuarantineScreen key={id} quarantineId={id} />}
      </Route>
      <Route component={Overview} />
    </Switch>
  );
}
