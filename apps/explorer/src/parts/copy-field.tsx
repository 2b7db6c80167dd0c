import { Button, CopyButton, Group, TextInput } from '@mantine/core';
import { Check, Copy } from 'lucide-react';
import type { ReactNode } from 'react';

export function CopyField({
  label,
  about,
  value,
}: {
  label: string;
  about?: string;
  value: string;
}): ReactNode {
  return (
    <Group gap="xs" align="flex-end" wrap="nowrap">
      <TextInput
        label={label}
        description={about}
        value={value}
        readOnly
        data-autofocus
        autoComplete="off"
        spellCheck={false}
        flex={1}
        styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)' } }}
        onFocus={({ target }) => target.select()}
      />
      <CopyButton value={value}>
        {({ copied, copy }) => (
          <Button size="sm" leftSection={copied ? <Check /> : <Copy />} onClick={copy}>
            {copied ? 'Copied' : 'Copy'}
          </Button>
        )}
      </CopyButton>
    </Group>
  );
}
