import { Stack } from '@mantine/core';
import type { AnswerOf, ArgsOf } from 'engram/client';
import type { ReactNode } from 'react';
import { useWrite } from '../api/hooks.js';
import type { CallableVerb } from '../api/types.js';
import { DialogButton, FormDialog } from './dialog.js';

/** The colour for the label of a button that leads to something irreversible. */
export const DANGER = 'var(--mantine-color-error)';

interface ConfirmProps<Name extends CallableVerb> {
  verb: Name;
  args: ArgsOf<Name>;
  action: string;
  title: string;
  danger?: boolean;
  done?: string | ((answer: AnswerOf<Name>) => string);
  onDone?: () => void;
  /** Tells the person what confirming will do. */
  children: ReactNode;
}

export function ConfirmDialog<Name extends CallableVerb>({
  verb,
  args,
  done,
  onDone,
  children,
  ...dialog
}: ConfirmProps<Name> & { onClose: () => void }): ReactNode {
  const write = useWrite(verb, {
    showsError: true,
    done,
    onSuccess() {
      dialog.onClose();
      onDone?.();
    },
  });
  return (
    <FormDialog {...dialog} write={write} onSubmit={() => write.mutate(args)}>
      <Stack gap="sm" className="written">
        {children}
      </Stack>
    </FormDialog>
  );
}

/** `subject` tells the buttons of a list apart for a screen reader. */
export function ConfirmButton<Name extends CallableVerb>({
  subject,
  ...props
}: ConfirmProps<Name> & { subject?: string }): ReactNode {
  return (
    <DialogButton
      flex="none"
      c={props.danger ? DANGER : undefined}
      aria-label={subject && `${props.action} ${subject}`}
      dialog={(close) => <ConfirmDialog {...props} onClose={close} />}
    >
      {props.action}
    </DialogButton>
  );
}
