import { Select, Text } from '@mantine/core';
import { compact, uniqBy } from 'es-toolkit';
import { useState, type ReactNode } from 'react';
import { useRead } from '../../api/hooks.js';
import type { ItemOf } from '../../api/types.js';
import { TextLink } from '../../parts/text-link.js';
import { useSettled, type Controlled } from '../../parts/typing.js';

export type Grantee = ItemOf<'list_grantees', 'grantees'>;

function Option({ grantee, among }: { grantee: Grantee; among: Grantee[] }): ReactNode {
  const { user_id, name, kind, description } = grantee;
  const hasNamesake = among.some((other) => other.name === name && other.user_id !== user_id);
  return (
    <div className="written">
      {name}
      <Text size="xs" c="dimmed" lineClamp={2}>
        {compact([kind === 'human' ? 'person' : 'agent', hasNamesake && user_id, description]).join(' · ')}
      </Text>
    </div>
  );
}

export function GranteePicker({ value, onChange }: Controlled<Grantee | undefined>): ReactNode {
  const [search, setSearch] = useState('');
  const typed = useSettled(search === value?.name ? '' : search.trim());
  const { data, error, isPending } = useRead('list_grantees', { query: typed || undefined, limit: 50 });
  const found = data?.grantees ?? [];
  // The field shows a name only for as long as it is among its options.
  const options = uniqBy(compact([...found, value]), ({ user_id }) => user_id);
  const byId = (id: string | null): Grantee | undefined => options.find(({ user_id }) => user_id === id);
  return (
    <div>
      <Select
        label="With"
        placeholder="A name, a description or a whole email address"
        required
        searchable
        allowDeselect={false}
        data={options.map(({ user_id, name }) => ({ value: user_id, label: name }))}
        filter={() => found.map(({ user_id, name }) => ({ value: user_id, label: name }))}
        renderOption={({ option }) => <Option grantee={byId(option.value) as Grantee} among={found} />}
        nothingFoundMessage={isPending ? 'Searching' : 'Nobody in the directory matches'}
        error={error?.message}
        searchValue={search}
        onSearchChange={setSearch}
        value={value?.user_id ?? null}
        onChange={(id) => onChange(byId(id))}
      />
      {!value && (
        <Text size="xs" c="dimmed" mt={4}>
          Missing an agent? It is listed once its owner marks it as a grantee under{' '}
          <TextLink to="/agents">Agents</TextLink>.
        </Text>
      )}
    </div>
  );
}
