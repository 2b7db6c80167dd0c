import { Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useRead, useWrite } from '../../api/hooks.js';
import { FormDialog } from '../../parts/dialog.js';
import { Loaded } from '../../parts/loaded.js';
import { TimeInput } from '../../parts/time.js';
import { useSettled } from '../../parts/typing.js';
import { counted } from '../../parts/words.js';
import { SignOutWarning } from '../agents/end-token.js';
import { QuarantineReport, reachOf } from './quarantine-report.js';
import { pathOfQuarantine } from './quarantines.js';

interface QuarantineDialogProps {
  tokenId: string;
  from: string | undefined;
  onClose: () => void;
}

export function QuarantineDialog({ tokenId, from, onClose }: QuarantineDialogProps): ReactNode {
  const [, navigate] = useLocation();
  const [typed, setTyped] = useState(from);
  const since = useSettled(typed);
  const args = { token_id: tokenId, since };
  const dryRun = useRead('quarantine_token', { ...args, dry_run: true }, { refetchOnWindowFocus: false });
  const quarantine = useWrite('quarantine_token', {
    showsError: true,
    onSuccess: ({ quarantine_id }) => navigate(pathOfQuarantine(quarantine_id as string)),
  });
  const isSettled = typed === since;
  return (
    <FormDialog
      title="Quarantine this token?"
      action="Quarantine"
      size="xl"
      disabled={!isSettled || !dryRun.isSuccess || dryRun.isFetching}
      write={quarantine}
      onSubmit={() => quarantine.mutate(args)}
      onClose={onClose}
    >
      <TimeInput
        label="Since"
        description="If empty, all that it ever did."
        value={typed}
        onChange={setTyped}
      />
      <Loaded query={isSettled ? dryRun : { ...dryRun, data: undefined, error: null }}>
        {(preview) => (
          <>
            <Text>
              This revokes the token
              {preview.token_count > 1 &&
                ` and ${counted(preview.token_count - 1, 'other')} that came from it`}
              , and undoes the work <strong>{reachOf(preview)}</strong>. Nothing has changed yet. A quarantine
              can be undone.
            </Text>
            <SignOutWarning tokenIds={preview.token_ids} />
            <QuarantineReport report={preview} titles={['Will be undone', 'Will be kept']} />
          </>
        )}
      </Loaded>
    </FormDialog>
  );
}
