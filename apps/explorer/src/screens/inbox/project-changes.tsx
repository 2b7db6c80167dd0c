import { Badge, Button, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAll, useWrite } from '../../api/hooks.js';
import type { ItemOf } from '../../api/types.js';
import { Loaded } from '../../parts/loaded.js';
import { Row, Rows } from '../../parts/rows.js';
import { Time } from '../../parts/time.js';
import { useMay } from '../../session/me.js';

type Change = ItemOf<'list_project_changes', 'changes'>;

const STATUS_COLORS = { waiting: 'yellow', accepted: 'green', declined: 'gray' };

const MEANINGS = {
  repository:
    'Until it is accepted, writes that name this repository go where they went. Afterwards they go to this project, and fall under the grants of it. What was written before stays where it is.',
  pool: 'Until it is accepted, shared memories show only where they did. The pool gives nobody a grant.',
};

function Answers({ changeId, status }: { changeId: string; status: Change['status'] }): ReactNode {
  const may = useMay();
  const accept = useWrite('accept_project_change', { done: 'Accepted.' });
  const decline = useWrite('decline_project_change', { done: 'Declined.' });
  const args = { change_id: changeId };
  return (
    <>
      {status !== 'declined' && (
        <Button loading={decline.isPending} onClick={() => decline.mutate(args)}>
          Decline
        </Button>
      )}
      {status !== 'accepted' && may.share && (
        <Button variant="filled" loading={accept.isPending} onClick={() => accept.mutate(args)}>
          Accept
        </Button>
      )}
    </>
  );
}

export function ChangeReview({ changeId, kind }: { changeId: string; kind: Change['kind'] }): ReactNode {
  return (
    <Stack gap="xs">
      <Text size="sm">
        {MEANINGS[kind]} A write that names the project by its id accepts it too, unless you decline. You can
        change your answer under Changes.
      </Text>
      <Group justify="flex-end" gap="xs">
        <Answers changeId={changeId} status="waiting" />
      </Group>
    </Stack>
  );
}

export function ProjectChanges(): ReactNode {
  return (
    <Loaded query={useAll('list_project_changes', 'changes', {})}>
      {(changes) => (
        <Rows empty="Nobody has asked you, or an agent of yours, to accept a repository or a pool.">
          {changes.map(({ change_id, title, status, recorded_at }) => (
            <Row key={change_id} actions={<Answers changeId={change_id} status={status} />}>
              <Text size="sm" className="written">
                {title}
              </Text>
              <Group gap={6}>
                <Badge color={STATUS_COLORS[status]}>{status}</Badge>
                <Text c="dimmed" size="xs">
                  <Time at={recorded_at} />
                </Text>
              </Group>
            </Row>
          ))}
        </Rows>
      )}
    </Loaded>
  );
}
