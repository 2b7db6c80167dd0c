import { Alert, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { useRead } from '../../../api/hooks.js';
import type { Memory } from '../../../api/types.js';
import { Loaded } from '../../../parts/loaded.js';
import { TextLink } from '../../../parts/text-link.js';
import { paths } from '../../../shell/paths.js';

function Rival({ memoryId }: { memoryId: string }): ReactNode {
  const rival = useRead('get_memory', { memory_id: memoryId });
  return (
    <Loaded query={rival}>
      {(memory) => <TextLink to={paths.memory(memory)}>{memory.content ?? 'An erased memory'}</TextLink>}
    </Loaded>
  );
}

/** What a reader should know before using the text. */
export function Notices({ memory, current }: { memory: Memory; current?: Memory }): ReactNode {
  const { contradictions, superseded_by } = memory;
  return (
    <>
      {current && current.memory_id !== memory.memory_id && (
        <Alert color="gray" p="sm" role="note">
          This version is retired. <TextLink to={paths.memory(current)}>Open the current one</TextLink>.
        </Alert>
      )}
      {memory.sensitive && (
        <Alert color="gray" p="sm" role="note" title="This holds a credential">
          It is never added to a prompt or sent to a model, and sharing its project or context leaves it out.
        </Alert>
      )}
      {superseded_by && (
        <Alert color="gray" p="sm" role="note" title="Retired for a memory that contradicts it">
          <Rival memoryId={superseded_by} />
        </Alert>
      )}
      {contradictions && (
        <Alert color="yellow" p="sm" role="note" title="This may be contradicted by">
          <Stack gap={4}>
            {contradictions.map(({ contradiction_id, memory_id }) => (
              <Rival key={contradiction_id} memoryId={memory_id} />
            ))}
            <div>
              Decide which holds in <TextLink to="/inbox">the inbox</TextLink>.
            </div>
          </Stack>
        </Alert>
      )}
    </>
  );
}
