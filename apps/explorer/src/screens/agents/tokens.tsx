import { Button, Checkbox } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { KeyRound, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useAll } from '../../api/hooks.js';
import { Loaded } from '../../parts/loaded.js';
import { Rows } from '../../parts/rows.js';
import { Empty, Section } from '../../parts/screen.js';
import { useMay } from '../../session/may.js';
import { OpenInvitation } from './accept-invitation.js';
import type { Principal } from './accounts.js';
import { RevokeToken, RotateToken } from './end-token.js';
import { IssueToken } from './issue-token.js';
import { endedAs, type Token } from './token-facts.js';
import { TokenRow } from './token-row.js';

export function Tokens({ holder, canIssue }: { holder: Principal; canIssue: boolean }): ReactNode {
  const may = useMay();
  const tokens = useAll('list_tokens', 'tokens', { user_id: holder.user_id });
  const [showsEnded, setShowsEnded] = useState(false);
  const [isIssuing, issuing] = useDisclosure();
  // This state is not kept in the row, which leaves the list while the successor's secret is still on show.
  const [rotated, setRotated] = useState<Token>();
  const [revoked, setRevoked] = useState<Token>();
  const endedCount = tokens.data?.filter(endedAs).length ?? 0;

  function list(all: Token[]): ReactNode {
    const shown = all.filter((token) => showsEnded || !endedAs(token)).reverse();
    if (shown.length === 0)
      return (
        <Empty icon={KeyRound} title="No working token">
          {canIssue
            ? 'Issue one to let a program use this account.'
            : 'Only its holder or an owner can issue one.'}
        </Empty>
      );
    return (
      <Rows>
        {shown.map((token) => (
          <TokenRow
            key={token.token_id}
            token={token}
            onRotate={
              canIssue && !token.browser && (may.share || !token.can_share)
                ? () => setRotated(token)
                : undefined
            }
            onRevoke={() => setRevoked(token)}
          />
        ))}
      </Rows>
    );
  }

  return (
    <Section
      title="Tokens and sign-ins"
      actions={
        <>
          {endedCount > 0 && (
            <Checkbox
              label={`Show ${endedCount} ended`}
              checked={showsEnded}
              onChange={({ target }) => setShowsEnded(target.checked)}
            />
          )}
          {canIssue && (
            <Button leftSection={<Plus />} onClick={issuing.open}>
              Issue a token
            </Button>
          )}
        </>
      }
    >
      <Loaded query={tokens}>{list}</Loaded>
      <OpenInvitation isOpen={canIssue && Boolean(holder.invitation_open)} />
      {isIssuing && <IssueToken holder={holder} onClose={issuing.close} />}
      {rotated && <RotateToken token={rotated} onClose={() => setRotated(undefined)} />}
      {revoked && <RevokeToken token={revoked} onClose={() => setRevoked(undefined)} />}
    </Section>
  );
}
