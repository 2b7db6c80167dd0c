import { Checkbox, Text } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { useRead, useWrite } from '../../../api/hooks.js';
import { FormDialog, OutcomeDialog } from '../../../parts/dialog.js';
import { ErasurePreview, WhatStays } from '../../../parts/erasure.js';
import { Loaded } from '../../../parts/loaded.js';
import type { ChangeProps } from './change.js';

export function EraseDialog({ memory: { memory_id }, onClose }: ChangeProps): ReactNode {
  const [isSure, setIsSure] = useInputState(false);
  const write = useWrite('erase_memory', { showsError: true });
  const plan = useRead(
    'erase_memory',
    { memory_id, dry_run: true },
    { enabled: write.isIdle || write.isError },
  );
  if (write.data)
    return (
      <OutcomeDialog title="Erased" onClose={onClose}>
        <Text size="sm">The text of every version is gone. Backups made before now still hold it.</Text>
        <WhatStays erased={write.data} />
      </OutcomeDialog>
    );
  return (
    <FormDialog
      title="Erase this memory"
      action="Erase for good"
      danger
      disabled={!isSure || !plan.data}
      write={write}
      onSubmit={() => write.mutate({ memory_id })}
      onClose={onClose}
    >
      <Text size="sm">
        Erasing is for secrets and personal data. It takes every version, your other memories with the same
        text, and what derives from them. If it is only out of date, forget it instead.
      </Text>
      <Loaded query={plan}>{(data) => <ErasurePreview plan={data} />}</Loaded>
      <Checkbox label="I understand that this cannot be undone" checked={isSure} onChange={setIsSure} />
    </FormDialog>
  );
}
