import { Select, type SelectProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { formatTime } from '../../parts/time.js';
import type { Controlled } from '../../parts/typing.js';
import { usePrincipals } from '../agents/accounts.js';
import { endedAs } from '../agents/token-facts.js';
import { useTokensOf } from './overseen.js';

type PickerProps = Omit<SelectProps, 'value' | 'onChange'> & Controlled<string | undefined>;

function Picker({ value, onChange, ...props }: PickerProps): ReactNode {
  return (
    <Select
      searchable
      nothingFoundMessage="None"
      {...props}
      value={value ?? null}
      onChange={(id) => onChange(id ?? undefined)}
    />
  );
}

export function AccountPicker(props: PickerProps): ReactNode {
  const { data: principals = [], error } = usePrincipals();
  const data = principals.map(({ user_id, name }) => ({ value: user_id, label: name }));
  return <Picker {...props} data={data} error={error?.message} />;
}

export function TokenPicker({ userId, ...props }: PickerProps & { userId: string | undefined }): ReactNode {
  const data = useTokensOf(userId).map((token) => ({
    value: token.token_id,
    label: [token.name, formatTime(token.issued_at), endedAs(token)].filter(Boolean).join(' · '),
  }));
  return <Picker {...props} data={data} disabled={!userId} />;
}
