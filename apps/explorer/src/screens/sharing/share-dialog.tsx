import { Code, Text } from '@mantine/core';
import type { AnswerOf } from 'engram/client';
import { useState, type ReactNode } from 'react';
import { useRead } from '../../api/hooks.js';
import { useProjectName } from '../../api/names.js';
import type { Memory } from '../../api/types.js';
import { OutcomeDialog } from '../../parts/dialog.js';
import { ShareForm } from './share-form.js';
import { placesIn } from './wording.js';

type Shared = AnswerOf<'share_memory'>;

function Extent({
  shared: { memory_count, repositories = [], unaccepted_repositories = [] },
}: {
  shared: Shared;
}): ReactNode {
  if (memory_count === undefined) return null;
  return (
    <Text className="written">
      It covers {memory_count === 1 ? '1 memory' : `${memory_count} memories`} now, and what you write there
      later.
      {repositories.length > 0 && ` Repositories: ${repositories.join(', ')}.`}
      {unaccepted_repositories.length > 0 &&
        ` Only if you accept them: ${unaccepted_repositories.join(', ')}.`}
    </Text>
  );
}

function HowToRecall({ shared: { grantee_name, recall_with = {}, notice } }: { shared: Shared }): ReactNode {
  const places = placesIn([recall_with], useProjectName());
  return (
    <>
      <Text>
        {places
          ? `Tell ${grantee_name} to declare ${places} when they recall:`
          : `${grantee_name} need not declare anything to recall it.`}
      </Text>
      {places && (
        <Code block className="written">
          {JSON.stringify(recall_with, null, 2)}
        </Code>
      )}
      {notice && <Text>{notice}</Text>}
    </>
  );
}

/** Without a memory, it asks for a project or a context to share. */
export function ShareDialog({ memory, onClose }: { memory?: Memory; onClose: () => void }): ReactNode {
  const [shared, setShared] = useState<Shared>();
  const { data: settings } = useRead('get_settings', {});
  if (shared)
    return (
      <OutcomeDialog title="Shared" onClose={onClose}>
        <Extent shared={shared} />
        <HowToRecall shared={shared} />
      </OutcomeDialog>
    );
  if (settings?.sharing === false)
    return (
      <OutcomeDialog title="Sharing is off" onClose={onClose}>
        Nothing can be shared on this server until an administrator turns sharing on, under Sharing.
      </OutcomeDialog>
    );
  if (memory?.scope === 'task')
    return (
      <OutcomeDialog title="Task notes never cross" onClose={onClose}>
        Move this memory to a wider ring first, and then share it.
      </OutcomeDialog>
    );
  return <ShareForm memory={memory} onShared={setShared} onClose={onClose} />;
}
