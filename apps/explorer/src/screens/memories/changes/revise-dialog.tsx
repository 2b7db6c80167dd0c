import { TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useWrite } from '../../../api/hooks.js';
import { usePrincipalName } from '../../../api/names.js';
import { FormDialog } from '../../../parts/dialog.js';
import { TimeInput } from '../../../parts/time.js';
import { whoSees } from '../../../parts/words.js';
import { paths } from '../../../shell/paths.js';
import { TextField } from '../text-field.js';
import type { ChangeProps } from './change.js';
import { EndField } from './end-field.js';
import { ReasonField } from './reason-field.js';
import { SuccessorAudience } from './successor-audience.js';

export function ReviseDialog({ memory, onClose }: ChangeProps): ReactNode {
  const [, navigate] = useLocation();
  const nameOf = usePrincipalName();
  const [content, setContent] = useState(memory.content ?? '');
  const [title, setTitle] = useState(memory.title);
  const [reason, setReason] = useState<string>();
  const [validFrom, setValidFrom] = useState<string>();
  const [lifts, setLifts] = useState(false);
  const [carries, setCarries] = useState(true);
  const write = useWrite('revise_memory', {
    done: ({ audience }) => `Revised. ${whoSees(audience, nameOf)}`,
    onSuccess: (successor) => {
      onClose();
      navigate(paths.memory(successor));
    },
    showsError: true,
  });
  const submit = (): void =>
    write.mutate({
      memory_id: memory.memory_id,
      content,
      title,
      reason,
      valid_from: validFrom,
      no_end: lifts || undefined,
      carry_grants: carries ? undefined : false,
    });
  return (
    <FormDialog
      title="Revise this memory"
      action="Revise"
      size="lg"
      disabled={content === memory.content && title === memory.title && !validFrom && !lifts}
      write={write}
      onSubmit={submit}
      onClose={onClose}
    >
      <TextField
        description="This becomes a new version. The old one stays in the history."
        value={content}
        onChange={setContent}
      />
      {title !== undefined && (
        <TextInput label="Title" required value={title} onChange={({ target }) => setTitle(target.value)} />
      )}
      <TimeInput
        label="Holds from"
        description="When it changed in the world. Empty means now, unless it is over or yet to begin."
        value={validFrom}
        onChange={setValidFrom}
      />
      <EndField end={memory.valid_to} lifts={lifts} onChange={setLifts} />
      <ReasonField value={reason} onChange={setReason} />
      <SuccessorAudience memory={memory} carries={carries} onCarriesChange={setCarries} />
    </FormDialog>
  );
}
