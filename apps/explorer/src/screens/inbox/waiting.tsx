import { Stack, Text } from '@mantine/core';
import { Inbox } from 'lucide-react';
import type { ReactNode } from 'react';
import { useInbox, type InboxItem } from '../../api/live.js';
import { LoadedPages } from '../../parts/paged-list.js';
import { Empty } from '../../parts/screen.js';
import { Cards, type Card } from './cards.js';
import { Contradiction } from './contradiction.js';
import { Intent } from './intent.js';
import { ChangeReview } from './project-changes.js';
import { ProposalReview } from './proposal.js';
import { RecapReview } from './recap.js';
import { Clashes } from './retired.js';

function bodyOf(item: InboxItem): ReactNode {
  switch (item.kind) {
    case 'reflection':
    case 'inferred':
    case 'hand_off':
      return <RecapReview recapId={item.item_id} />;
    case 'contradiction':
    case 'supersession':
      return <Contradiction item={item} />;
    case 'clashes':
      return <Clashes />;
    case 'proposal':
      return <ProposalReview proposalId={item.item_id} />;
    case 'intent':
      return <Intent intentId={item.item_id} />;
    case 'repository':
    case 'pool':
      return <ChangeReview changeId={item.item_id} kind={item.kind} />;
    default:
      return <Text>Act on this from a client, with {item.action.tools.join(' or ')}.</Text>;
  }
}

const cardOf = (item: InboxItem): Card => ({
  ...item,
  id: item.item_id,
  kind: item.kind.replace('_', '-'),
  body: bodyOf(item),
});

export function Waiting(): ReactNode {
  const pages = useInbox();
  return (
    <Stack gap="xs">
      <LoadedPages
        pages={pages}
        empty={
          <Empty icon={Inbox} title="Nothing waits for you">
            Suggestions, hand-offs, contradictions, proposals, intents and changes to projects show here as
            they arrive. Ask an agent to suggest memories when it ends a task.
          </Empty>
        }
      >
        {(items) => <Cards cards={items.map(cardOf)} />}
      </LoadedPages>
    </Stack>
  );
}
