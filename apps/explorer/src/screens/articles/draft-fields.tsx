import { Paper, Stack, Tabs, Textarea, TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { LongMarkdown, PartPicker } from '../../parts/markdown/long-markdown.js';
import type { Draft } from './draft.js';

export function DraftFields({
  draft: { title, parts },
  onChange,
}: {
  draft: Draft;
  onChange: (changes: Partial<Draft>) => void;
}): ReactNode {
  const [index, setIndex] = useState(0);
  return (
    <>
      <TextInput
        autoFocus
        label="Title"
        value={title}
        onChange={({ target }) => onChange({ title: target.value })}
      />
      <Tabs defaultValue="write" keepMounted={false}>
        <Tabs.List mb="xs">
          <Tabs.Tab value="write">Write</Tabs.Tab>
          <Tabs.Tab value="preview">Preview</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="write">
          <Stack gap="xs">
            <PartPicker count={parts.length} index={index} onChange={setIndex} />
            <Textarea
              key={index}
              aria-label="Text"
              placeholder="Markdown"
              rows={18}
              resize="vertical"
              styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)' } }}
              value={parts[index]}
              onChange={({ target }) =>
                onChange({ parts: parts.map((part, at) => (at === index ? target.value : part)) })
              }
            />
          </Stack>
        </Tabs.Panel>
        <Tabs.Panel value="preview">
          <Paper p="lg" mih={200}>
            <LongMarkdown>{parts.join('')}</LongMarkdown>
          </Paper>
        </Tabs.Panel>
      </Tabs>
    </>
  );
}
