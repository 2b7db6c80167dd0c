import { Paper, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useRead } from '../../../api/hooks.js';
import { usePrincipalName } from '../../../api/names.js';
import { WriteDialog } from '../../../parts/confirm.js';
import { whoSees } from '../../../parts/words.js';
import { paths } from '../../../shell/paths.js';
import { EndField, ReasonField, type ChangeProps } from './fields.js';

/** `replaces` says that another version is current. */
export function RevertDialog({ memory, replaces, onClose }: ChangeProps & { replaces: boolean }): ReactNode {
  const [, navigate] = useLocation();
  const nameOf = usePrincipalName();
  const [reason, setReason] = useState<string>();
  const [lifts, setLifts] = useState(false);
  const { memory_id } = memory;
  const ownEnd = useRead('get_memory', { memory_id, history: true })
    .data?.history?.find((version) => version.memory_id === memory_id)
    ?.past_beliefs.findLast(({ status }) => status === 'current')?.valid_to;
  return (
    <WriteDialog
      title={replaces ? 'Revert to this version' : 'Restore this version'}
      action={replaces ? 'Revert' : 'Restore'}
      verb="revert_memory"
      args={{ memory_id, reason, no_end: lifts || undefined }}
      done={({ audience }) => `${replaces ? 'Reverted' : 'Restored'}. ${whoSees(audience, nameOf)}`}
      onDone={(restored) => navigate(paths.memory(restored))}
      onClose={onClose}
    >
      <Paper p="sm">
        <Text lineClamp={8} className="written">
          {memory.content}
        </Text>
      </Paper>
      <Text size="sm">
        This will be current again{replaces && ', and the current version will be retired'}. Grants that
        covered it before, or that cover its project or context, will show it.
      </Text>
      <EndField end={ownEnd} lifts={lifts} onChange={setLifts} />
      <ReasonField value={reason} onChange={setReason} />
    </WriteDialog>
  );
}
