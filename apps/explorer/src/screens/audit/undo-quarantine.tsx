import { Checkbox, Text } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { useWrite } from '../../api/hooks.js';
import { DialogButton, FormDialog } from '../../parts/dialog.js';
import { useMay } from '../../session/may.js';

function Confirmation({ quarantineId, onClose }: { quarantineId: string; onClose: () => void }): ReactNode {
  const [restoresTokens, setRestoresTokens] = useInputState(false);
  const undo = useWrite('undo_quarantine', {
    showsError: true,
    done: 'The quarantine is undone.',
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title="Undo this quarantine?"
      action="Undo the quarantine"
      write={undo}
      onSubmit={() => undo.mutate({ quarantine_id: quarantineId, restore_tokens: restoresTokens })}
      onClose={onClose}
    >
      <Text>
        The token’s memories, grants and other work come back, except where somebody has acted since.
      </Text>
      <Checkbox
        label="Make the tokens work again"
        description="Only if their secrets are safe. This cannot be chosen later."
        checked={restoresTokens}
        onChange={setRestoresTokens}
      />
    </FormDialog>
  );
}

export function UndoQuarantine({ quarantineId }: { quarantineId: string }): ReactNode {
  if (!useMay().share) return null;
  return (
    <DialogButton dialog={(close) => <Confirmation quarantineId={quarantineId} onClose={close} />}>
      Undo
    </DialogButton>
  );
}
