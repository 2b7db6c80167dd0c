import { Alert, Button, Group, SimpleGrid, Stack, Text } from '@mantine/core';
import type { AnswerOf } from 'engram/client';
import { Archive } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead, useWrite } from '../../api/hooks.js';
import { usePages } from '../../api/pages.js';
import { ConfirmButton } from '../../parts/confirm.js';
import { LoadedPages } from '../../parts/paged-list.js';
import { Empty } from '../../parts/screen.js';
import { TextLink } from '../../parts/text-link.js';
import { Side } from './contradiction.js';

type Retirement = AnswerOf<'get_contradiction'>;

const WHY: Record<NonNullable<Retirement['basis']>, string> = {
  replaces: 'The writer of the other memory said that it replaces this one.',
  text: 'The other memory says that this has ended.',
  reviewer: 'The reviewer model found that the other memory makes this untrue.',
  clash: 'An earlier release retired this only because the other differs.',
};

const outcomeOf = ({ restored, left_retired, remaining }: AnswerOf<'review_clashes'>): string =>
  `${restored.length} restored, ${left_retired.length} left retired.` +
  (remaining > 0 ? ` ${remaining} more wait: do it again.` : '');

/** The text of the inbox item about memories that were retired over a clash. */
export function Clashes(): ReactNode {
  return (
    <Text>
      They were retired only because a newer memory differed.{' '}
      <TextLink to="/inbox/retired">Look through them, and restore one or all</TextLink>.
    </Text>
  );
}

function AllClashes(): ReactNode {
  const { data } = useRead('list_contradictions', { status: 'retired', basis: 'clash', limit: 1 });
  if (!data?.contradictions.length) return null;
  const shared = { verb: 'review_clashes', done: outcomeOf } as const;
  return (
    <Alert color="yellow" p="sm" role="note">
      <Group justify="flex-end" gap="xs">
        <Text size="sm" flex="1 1 16rem">
          An earlier release retired some of these only because a newer memory differed. They may still be
          true.
        </Text>
        <ConfirmButton
          {...shared}
          args={{ decision: 'approve' }}
          action="Leave all retired"
          title="Leave them all retired"
        >
          They leave this list and your inbox. Each can still be restored from its own page.
        </ConfirmButton>
        <ConfirmButton
          {...shared}
          args={{ decision: 'restore' }}
          action="Restore all"
          title="Restore them all"
        >
          Each is recalled again, also by those with whom you share its project or context, and the inbox asks
          which of the two holds. One stays retired if the newer memory says that it ended, or if you have
          since written it again.
        </ConfirmButton>
      </Group>
    </Alert>
  );
}

function Row({ contradiction_id, basis, retiring, keeping }: Retirement): ReactNode {
  const resolve = useWrite('resolve_contradiction', { done: 'Restored. Both are kept.' });
  return (
    <Stack gap="xs" role="listitem">
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="xs">
        <Side label="Retired" memory={retiring} />
        <Side label="In favour of" memory={keeping} />
      </SimpleGrid>
      <Group justify="flex-end" gap="xs">
        <Text c="dimmed" size="sm" flex="1 1 16rem">
          {basis && WHY[basis]}
        </Text>

        <Button
          disabled={resolve.isPending}
          onClick={() => resolve.mutate({ contradiction_id, decision: 'reject' })}
        >
          Restore
        </Button>
      </Group>
    </Stack>
  );
}

/** Every retirement that the owner has not looked at, however old. */
export function Retired(): ReactNode {
  const pages = usePages('list_contradictions', 'contradictions', { status: 'retired', limit: 50 });
  return (
    <Stack gap="sm">
      <AllClashes />
      <LoadedPages
        pages={pages}
        empty={
          <Empty icon={Archive} title="Nothing was retired without your review">
            A memory that gives way to a newer one is listed here, so that you can restore it.
          </Empty>
        }
      >
        {(items) => (
          <Stack gap="lg" role="list" aria-label="Retired memories">
            {items.map((item) => (
              <Row key={item.contradiction_id} {...item} />
            ))}
          </Stack>
        )}
      </LoadedPages>
    </Stack>
  );
}
