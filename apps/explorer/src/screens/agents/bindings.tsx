import { Badge, Button, Checkbox, Group, Text } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { Fingerprint } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useAll } from '../../api/hooks.js';
import type { ItemOf } from '../../api/types.js';
import { WriteDialog } from '../../parts/confirm.js';
import { DialogButton } from '../../parts/dialog.js';
import { Loaded } from '../../parts/loaded.js';
import { Row, Rows } from '../../parts/rows.js';
import { Empty, Section } from '../../parts/screen.js';
import { formatTime, TimeInput } from '../../parts/time.js';
import type { Principal } from './accounts.js';
import { BindKey } from './bind-key.js';

type Binding = ItemOf<'list_bindings', 'bindings'>;

function RetireBinding({ binding, onClose }: { binding: Binding; onClose: () => void }): ReactNode {
  const [end, setEnd] = useState<string>();
  const [isVoid, setVoid] = useInputState(false);
  const valid_to = isVoid ? binding.valid_from : end;
  return (
    <WriteDialog
      title="Retire this binding?"
      action="Retire"
      danger
      verb="retire_binding"
      args={{ binding_id: binding.binding_id, valid_to }}
      onClose={onClose}
    >
      <Text>What the key signed before the end stays attributed. An end can only be moved earlier.</Text>
      <TimeInput
        label="Ends"
        description="If empty, now. For a key that leaked, give the time of the leak."
        disabled={isVoid}
        value={valid_to}
        onChange={setEnd}
      />
      <Checkbox
        label="Void it"
        description="It never held. Nothing that the key signed stays attributed."
        checked={isVoid}
        onChange={setVoid}
      />
    </WriteDialog>
  );
}

function BindingRow({ binding, onRetire }: { binding: Binding; onRetire?: () => void }): ReactNode {
  const { binding_id, issuer, external_id, npub, status, proven, backdated } = binding;
  const { valid_from, valid_to, recorded_at, retired_at } = binding;
  return (
    <Row
      actions={
        onRetire &&
        status !== 'void' && <Button onClick={onRetire}>{valid_to ? 'End earlier' : 'Retire'}</Button>
      }
    >
      <Text ff="monospace" size="sm" className="written">
        {npub ?? external_id}
      </Text>
      <Group gap={6}>
        <Badge color="gray">{issuer}</Badge>
        <Badge color={status === 'live' ? undefined : 'gray'}>{status}</Badge>
        {npub ? (
          <Badge color={proven ? 'green' : 'yellow'}>{proven ? 'proven' : 'not proven'}</Badge>
        ) : (
          <Badge color="gray">cannot be proven</Badge>
        )}
        {backdated && <Badge color="gray">backdated</Badge>}
      </Group>
      <Text c="dimmed" size="sm">
        Holds from {formatTime(valid_from)}
        {valid_to && ` to ${formatTime(valid_to)}`} · recorded {formatTime(recorded_at)}
        {retired_at && ` · end recorded ${formatTime(retired_at)}`}
      </Text>
      {npub && !proven && status === 'live' && (
        <Text c="dimmed" size="sm" className="written">
          To prove it, run <code>engram binding prove {binding_id} --key-file FILE</code> where the key is.
        </Text>
      )}
    </Row>
  );
}

interface BindingsProps {
  holder: Principal;
  canBind: boolean;
  canRetire: boolean;
}

export function Bindings({ holder, canBind, canRetire }: BindingsProps): ReactNode {
  const bindings = useAll('list_bindings', 'bindings', { user_id: holder.user_id });
  const [retired, setRetired] = useState<Binding>();
  return (
    <Section
      title="Key bindings"
      actions={
        canBind && (
          <DialogButton dialog={(close) => <BindKey holder={holder} onClose={close} />}>
            Bind a key
          </DialogButton>
        )
      }
    >
      <Loaded query={bindings}>
        {(all) =>
          all.length === 0 ? (
            <Empty icon={Fingerprint} title="No key is bound">
              {canBind ? 'Bind' : 'Its owner can bind'} a Nostr key or a Slack id, so that what it posts in a
              channel counts as this account’s.
            </Empty>
          ) : (
            <Rows>
              {all.map((binding) => (
                <BindingRow
                  key={binding.binding_id}
                  binding={binding}
                  onRetire={canRetire ? () => setRetired(binding) : undefined}
                />
              ))}
            </Rows>
          )
        }
      </Loaded>
      {retired && <RetireBinding binding={retired} onClose={() => setRetired(undefined)} />}
    </Section>
  );
}
