import { Button, Checkbox, Group, Paper, Pill, SimpleGrid, Stack, Textarea } from '@mantine/core';
import { Paperclip, SendHorizontal, Square } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import { ProjectPicker } from '../../parts/pickers.js';
import { ArticlePicker } from '../articles/article-picker.js';
import { change, send, stop, useConversation } from './conversation.js';

const MAX_ATTACHED = 10;

function sendOnEnter(event: KeyboardEvent): void {
  if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  void send();
}

export function Composer(): ReactNode {
  const { typed, projectId, attached, remember, turns } = useConversation();
  const isRunning = turns.at(-1)?.state === 'running';
  return (
    <Paper p="sm">
      <Stack gap="xs">
        <Textarea
          autoFocus
          aria-label="Message"
          placeholder="Ask, or say what to save. Shift+Enter starts a new line."
          autosize
          minRows={2}
          maxRows={10}
          value={typed}
          onChange={({ target }) => change({ typed: target.value })}
          onKeyDown={sendOnEnter}
        />
        {attached.length > 0 && (
          <Pill.Group>
            {attached.map((article) => (
              <Pill
                key={article.lineage_id}
                withRemoveButton
                removeButtonProps={{
                  'aria-label': `Detach ${article.title}`,
                  'aria-hidden': false,
                  tabIndex: 0,
                }}
                onRemove={() => change({ attached: attached.filter((other) => other !== article) })}
              >
                {article.title}
              </Pill>
            ))}
          </Pill.Group>
        )}
        <Group gap="xs">
          <SimpleGrid cols={2} spacing="xs" flex="1 1 20rem">
            <ProjectPicker
              size="xs"
              label={undefined}
              aria-label="Project"
              placeholder="No project"
              value={projectId}
              onChange={(id) => change({ projectId: id })}
            />
            <ArticlePicker
              size="xs"
              aria-label="Attach an article"
              placeholder="Attach an article"
              leftSection={<Paperclip />}
              disabled={attached.length >= MAX_ATTACHED}
              offers={({ lineage_id }) => attached.every((other) => other.lineage_id !== lineage_id)}
              onChange={(article) => article && change({ attached: [...attached, article] })}
            />
          </SimpleGrid>
          <Checkbox
            size="xs"
            label="Remember what I say"
            checked={remember}
            onChange={({ target }) => change({ remember: target.checked })}
          />
          {isRunning ? (
            <Button ml="auto" leftSection={<Square />} onClick={stop}>
              Stop
            </Button>
          ) : (
            <Button
              variant="filled"
              ml="auto"
              leftSection={<SendHorizontal />}
              disabled={!typed.trim()}
              onClick={() => void send()}
            >
              Send
            </Button>
          )}
        </Group>
      </Stack>
    </Paper>
  );
}
