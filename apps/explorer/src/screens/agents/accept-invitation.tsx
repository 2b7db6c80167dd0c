import { Button, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { useWrite } from '../../api/hooks.js';
import { FormDialog } from '../../parts/dialog.js';
import { Row, Rows } from '../../parts/rows.js';
import { SecretDialog } from './secret-dialog.js';

function AcceptDialog({ onClose }: { onClose: () => void }): ReactNode {
  const accept = useWrite('accept_invitation', { showsError: true });
  if (accept.data) return <SecretDialog title="Your own token" issued={accept.data} onClose={onClose} />;
  return (
    <FormDialog
      title="Accept the invitation?"
      action="Accept"
      write={accept}
      onSubmit={() => accept.mutate({})}
      onClose={onClose}
    >
      <Text>
        You get a new token. Every other token, grant and key binding of yours and your agents&apos; ends,
        since whoever invited you could have made it. Memories stay, and so does this sign-in.
      </Text>
    </FormDialog>
  );
}

/** The dialog outlives the notice, which goes while the new secret is still on show. */
export function OpenInvitation({ isOpen }: { isOpen: boolean }): ReactNode {
  const [isAccepting, accepting] = useDisclosure();
  return (
    <>
      {isOpen && (
        <Rows>
          <Row
            actions={
              <Button variant="default" onClick={accepting.open}>
                Accept the invitation
              </Button>
            }
          >
            <Text size="sm">Whoever made this account has seen its first token, and may still read it.</Text>
          </Row>
        </Rows>
      )}
      {isAccepting && <AcceptDialog onClose={accepting.close} />}
    </>
  );
}
