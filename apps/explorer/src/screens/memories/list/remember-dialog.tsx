import { NumberInput, SimpleGrid, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import { useWrite } from '../../../api/hooks.js';
import type { Placement } from '../../../api/types.js';
import { FormDialog } from '../../../parts/dialog.js';
import { TimeInput } from '../../../parts/time.js';
import { declared, RingFields } from '../ring-fields.js';
import { TextField } from '../text-field.js';

export function RememberDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [content, setContent] = useState('');
  const [title, setTitle] = useInputState('');
  const [importance, setImportance] = useState<number | string>(0.5);
  const [placement, setPlacement] = useState<Placement>({ owner_scope: 'user' });
  const [validFrom, setValidFrom] = useState<string>();
  const [validTo, setValidTo] = useState<string>();
  const write = useWrite('remember', {
    done: ({ duplicate }) => (duplicate ? 'You had this memory already.' : 'Remembered.'),
    onSuccess: onClose,
    showsError: true,
  });
  const submit = (): void =>
    write.mutate({
      content,
      title: title || undefined,
      importance: importance === '' ? undefined : Number(importance),
      valid_from: validFrom,
      valid_to: validTo,
      ...declared(placement),
    });
  return (
    <FormDialog
      title="Remember"
      action="Remember"
      size="lg"
      write={write}
      onSubmit={submit}
      onClose={onClose}
    >
      <TextField description="One fact that makes sense by itself." value={content} onChange={setContent} />
      <RingFields value={placement} onChange={setPlacement} />
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <TextInput label="Title" value={title} onChange={setTitle} />
        <NumberInput
          label="Importance, 0 to 1"
          min={0}
          max={1}
          step={0.1}
          value={importance}
          onChange={setImportance}
        />
        <TimeInput
          label="Holds from"
          description="Empty means now."
          value={validFrom}
          onChange={setValidFrom}
        />
        <TimeInput
          label="Holds until"
          description="Empty means no end."
          value={validTo}
          onChange={setValidTo}
        />
      </SimpleGrid>
    </FormDialog>
  );
}
