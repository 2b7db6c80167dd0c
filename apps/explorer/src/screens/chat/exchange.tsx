import { Alert, Anchor, Badge, Button, Group, Loader, Paper, Stack, Text } from '@mantine/core';
import { FileCheck, FilePen, FileText, Pin } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { Link } from 'wouter';
import { useWrite } from '../../api/hooks.js';
import type { Memory } from '../../api/types.js';
import { Problem } from '../../parts/loaded.js';
import { LongMarkdown } from '../../parts/markdown/long-markdown.js';
import { MemorySummary } from '../../parts/memory-summary.js';
import { counted } from '../../parts/words.js';
import { paths } from '../../shell/paths.js';
import classes from './chat.module.css';
import { changeTurn, type Turn } from './conversation.js';

/** The memories behind a reply, without passages, which are shown as their articles. */
const memoriesOf = ({ memories }: Turn): Turn['memories'] =>
  memories.filter(({ passage }) => passage === undefined);

const asPlainMarkdown = (text: string): string => text.replace(/[!-/:-@[-`{-~]/g, '\\$&');

/** The reply with a number for each memory that it cites, and a title for each article. An id that the model made up stays. */
function withReadableCitations(turn: Turn): string {
  const names = new Map([
    ...memoriesOf(turn).map(({ memory_id }, index) => [memory_id, `${index + 1}`] as const),
    ...turn.articles.map(({ article_id, title }) => [article_id, asPlainMarkdown(title)] as const),
  ]);
  return turn.reply.replace(/(?:mem|art)_[0-9a-z]+/g, (id) => names.get(id) ?? id);
}

type Mark = { action: keyof typeof MARKS; article_id: string; title: string };

const MARKS = {
  referenced: { color: 'gray', Icon: FileText },
  saved: { color: 'green', Icon: FileCheck },
  updated: { color: 'indigo', Icon: FilePen },
};

function ArticleMark({ action, article_id, title }: Mark): ReactNode {
  const { color, Icon } = MARKS[action];
  return (
    <Badge
      component={Link}
      href={paths.article(article_id)}
      color={color}
      size="lg"
      fz="xs"
      leftSection={<Icon />}
      className={classes.mark}
    >
      {action}: {title}
    </Badge>
  );
}

function Memories({
  label,
  memories,
  cited = [],
}: {
  label: string;
  memories: Memory[];
  cited?: string[];
}): ReactNode {
  if (memories.length === 0) return null;
  return (
    <details className={classes.memories}>
      <Text component="summary" c="dimmed" size="sm">
        {label} {counted(memories.length, 'memory', 'memories')}
      </Text>
      <ol>
        {memories.map((memory) => (
          <li key={memory.memory_id}>
            <MemorySummary
              memory={memory}
              lines={2}
              aside={cited.includes(memory.memory_id) && <Badge flex="none">cited</Badge>}
            />
          </li>
        ))}
      </ol>
    </details>
  );
}

function Sources({ turn }: { turn: Turn }): ReactNode {
  const { articles, written, cited, remembered, state } = turn;
  const memories = memoriesOf(turn);
  return (
    <Stack gap={6}>
      <Group gap={6}>
        {written && <ArticleMark {...written} />}
        {articles.map((article) => (
          <ArticleMark key={article.article_id} action="referenced" {...article} />
        ))}
      </Group>
      <Memories label="Informed by" memories={memories} cited={cited} />
      {state === 'done' && memories.length === 0 && (
        <Text c="dimmed" size="sm">
          No memory informed this.
        </Text>
      )}
      <Memories label="Your message left" memories={remembered} />
    </Stack>
  );
}

function Pinning({ turn: { id, situation, reply, pinned } }: { turn: Turn }): ReactNode {
  const pin = useWrite('pin_reply', { onSuccess: (memory) => changeTurn(id, { pinned: memory }) });
  return pinned ? (
    <Anchor component={Link} href={paths.memory(pinned)} size="sm">
      Pinned as a working memory
    </Anchor>
  ) : (
    <Button
      leftSection={<Pin />}
      loading={pin.isPending}
      onClick={() => pin.mutate({ ...situation, content: reply })}
    >
      Pin this reply
    </Button>
  );
}

export const Exchange = memo(function Exchange({ turn }: { turn: Turn }): ReactNode {
  const { question, reply, state, notice, error = null } = turn;
  return (
    <Stack gap="xs">
      <Text className={`written ${classes.question}`}>{question}</Text>
      <Paper component="article" aria-label="Answer" aria-busy={state === 'running'} p="md">
        <Stack gap="xs">
          {reply && <LongMarkdown>{withReadableCitations(turn)}</LongMarkdown>}
          {state === 'running' && <Loader type="dots" size="sm" role="status" aria-label="Answering" />}
          {state === 'stopped' && (
            <Text c="dimmed" size="sm">
              Stopped. The model will not be told of this exchange.
            </Text>
          )}
          {notice && (
            <Alert color="yellow" p="sm" role="status" className="written">
              {notice}
            </Alert>
          )}
          <Problem error={error} />
          <Sources turn={turn} />
          {state === 'done' && reply && (
            <Group>
              <Pinning turn={turn} />
            </Group>
          )}
        </Stack>
      </Paper>
    </Stack>
  );
});
