import { Button, Stack } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import { MessagesSquare, Plug } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { useRead } from '../../api/hooks.js';
import { Loaded } from '../../parts/loaded.js';
import { Empty, Screen } from '../../parts/screen.js';
import { Composer } from './composer.js';
import { startAnew, useConversation, type Turn } from './conversation.js';
import { Exchange } from './exchange.js';

const NEAR_END_PX = 80;

/** Keeps the end of a growing reply in view, unless the reader has scrolled up. */
function useFollowing(last: Turn | undefined): void {
  const isFollowing = useRef(true);
  const lastY = useRef(0);
  const page = document.documentElement;
  useWindowEvent('scroll', () => {
    if (page.scrollHeight - innerHeight - scrollY < NEAR_END_PX) isFollowing.current = true;
    else if (scrollY < lastY.current) isFollowing.current = false;
    lastY.current = scrollY;
  });
  useEffect(() => {
    if (!last || (last.reply && !isFollowing.current)) return;
    // A frame later, since the shell scrolls to the top when a screen opens.
    const frame = requestAnimationFrame(() => scrollTo(0, page.scrollHeight));
    return () => cancelAnimationFrame(frame);
  }, [last, page]);
}

function Talk(): ReactNode {
  const { turns } = useConversation();
  useFollowing(turns.at(-1));
  return (
    <>
      {turns.length === 0 && (
        <Empty icon={MessagesSquare} title="Ask your memory">
          Each answer shows what informed it. Say “Save this as an article” to keep one. The conversation
          lasts until you reload or close this tab, or erase a memory or an article.
        </Empty>
      )}
      <Stack role="log" aria-label="Conversation" gap="lg">
        {turns.map((turn) => (
          <Exchange key={turn.id} turn={turn} />
        ))}
      </Stack>
      <Composer />
    </>
  );
}

export default function Chat(): ReactNode {
  const query = useRead('get_chat', {});
  const { turns } = useConversation();
  const model = query.data?.model;
  return (
    <Screen
      title="Chat"
      about={
        model && `Your messages, and the memories and articles recalled for them, go to the model ${model}.`
      }
      actions={turns.length > 0 && <Button onClick={startAnew}>New conversation</Button>}
    >
      <Loaded query={query}>
        {({ available, setup }) =>
          available ? (
            <Talk />
          ) : (
            <Empty icon={Plug} title="No model is set up">
              <span className="written">{setup}</span>
            </Empty>
          )
        }
      </Loaded>
    </Screen>
  );
}
