import { Anchor, type AnchorProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';

/** An underlined link for use within a sentence, where colour alone would not tell it apart. */
export function TextLink({ to, children }: { to: string; children: ReactNode }): ReactNode {
  return (
    <Anchor component={Link} href={to} inherit c="inherit" underline="always" className="written">
      {children}
    </Anchor>
  );
}

/** The link that heads a row, in the colour of the text around it. */
export function RowLink({ to, ...props }: AnchorProps & { to: string; children: ReactNode }): ReactNode {
  return <Anchor component={Link} href={to} c="inherit" className="written" {...props} />;
}
