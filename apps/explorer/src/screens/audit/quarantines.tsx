import { Badge, Button, Group, Text } from '@mantine/core';
import { ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAll } from '../../api/hooks.js';
import type { ItemOf } from '../../api/types.js';
import { Loaded } from '../../parts/loaded.js';
import { Row, Rows } from '../../parts/rows.js';
import { Empty, Section } from '../../parts/screen.js';
import { Time } from '../../parts/time.js';
import { counted } from '../../parts/words.js';
import { pathOfQuarantine } from './quarantine-screen.js';
import { TokenLink } from './token-link.js';
import { UndoQuarantine } from './undo-quarantine.js';

function QuarantineRow({ quarantine }: { quarantine: ItemOf<'list_quarantines', 'quarantines'> }): ReactNode {
  const { quarantine_id, user_id, token_id, imposed_at, undone_at, undone_count, kept_count } = quarantine;
  return (
    <Row
      actions={
        <>
          {!undone_at && <UndoQuarantine quarantineId={quarantine_id} />}
          <Button component={Link} href={pathOfQuarantine(quarantine_id)}>
            Report
          </Button>
        </>
      }
    >
      <Group gap={6}>
        <TokenLink userId={user_id} tokenId={token_id} />
        <Badge color={undone_at ? 'gray' : 'yellow'}>{undone_at ? 'undone' : 'standing'}</Badge>
      </Group>
      <Text c="dimmed" size="sm">
        <Time at={imposed_at} /> · {counted(undone_count, 'event')} undone, {kept_count} kept
      </Text>
    </Row>
  );
}

export function Quarantines(): ReactNode {
  return (
    <Section title="Quarantines">
      <Loaded query={useAll('list_quarantines', 'quarantines', {})}>
        {(all) =>
          all.length === 0 ? (
            <Empty icon={ShieldCheck} title="No quarantines">
              If a token has written what it should not, open its timeline and quarantine it from that moment.
            </Empty>
          ) : (
            <Rows>
              {all.toReversed().map((quarantine) => (
                <QuarantineRow key={quarantine.quarantine_id} quarantine={quarantine} />
              ))}
            </Rows>
          )
        }
      </Loaded>
    </Section>
  );
}
