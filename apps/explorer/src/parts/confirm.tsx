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
  onDone?: (answer: AnswerOf<Name>) => void;
  /** Tells the person what confirming will do. */
  children: ReactNode;
}

interface WriteDialogProps<Name extends CallableVerb> extends ConfirmProps<Name> {
  size?: string;
  disabled?: boolean;
  onClose: () => void;
}

/** A form that calls one verb, and closes when that succeeds. */
export function WriteDialog<Name extends CallableVerb>(props: WriteDialogProps<Name>): ReactNode {
  const { verb, args, done, onDone, ...dialog } = props;
  const write = useWrite(verb, {
    showsError: true,
    done,
    onSuccess(answer) {
      dialog.onClose();
      onDone?.(answer);
    },
  });
  return <FormDialog {...dialog} write={write} onSubmit={() => write.mutate(args)} />;
}

export function ConfirmDialog<Name extends CallableVerb>(props: WriteDialogProps<Name>): ReactNode {
  return (
    <WriteDialog {...props}>
      <Stack gap="sm" className="written">
        {props.children}
      </Stack>
    </WriteDialog>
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
