import { Checkbox, Select, Text } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { uniqBy } from 'es-toolkit';
import { useState, type ReactNode } from 'react';
import { useAll, useWrite } from '../../api/hooks.js';
import { FormDialog } from '../../parts/dialog.js';
import type { Controlled } from '../../parts/typing.js';
import { useMe } from '../../session/me.js';
import { owns, type Member, type Project } from './standing.js';

type PrincipalPickerProps = Controlled<string | null> & { project: Project };

/** Picks an account, or takes a typed id: the directory is closed while sharing is off, and omits most agents. */
function PrincipalPicker({ project, value, onChange }: PrincipalPickerProps): ReactNode {
  const [typed, setTyped] = useState('');
  const { data: overseen = [] } = useAll('list_principals', 'principals', {});
  const { data: directory = [] } = useAll('list_grantees', 'grantees', {});
  const present = new Set([project.owner_user_id, ...project.members.map(({ user_id }) => user_id)]);
  const known = [...overseen.filter(({ disabled }) => !disabled), ...directory].map(
    ({ user_id, name, kind }) => ({
      value: user_id,
      label: kind === 'agent' ? `${name} (agent)` : name,
    }),
  );
  const ids = [value ?? '', typed.trim()].filter((id) => /^[a-z]+_[0-9a-z]{16,}$/.test(id));
  const options = uniqBy(
    [...known, ...ids.map((id) => ({ value: id, label: id }))],
    (option) => option.value,
  );
  return (
    <Select
      required
      searchable
      label="Person or agent"
      description="Choose a name, or paste the id that “engram whoami” shows them."
      nothingFoundMessage="Nobody by that name"
      limit={50}
      data={options.filter((option) => !present.has(option.value))}
      filter={({ options: all, search, limit }) =>
        all
          .filter(
            (option) =>
              'label' in option &&
              (option.value === search.trim() ||
                option.label.toLowerCase().includes(search.trim().toLowerCase())),
          )
          .slice(0, limit)
      }
      onSearchChange={setTyped}
      value={value}
      onChange={onChange}
    />
  );
}

/** Changes the rights of `member`, or adds one. */
export function MemberDialog({
  project,
  member,
  onClose,
}: {
  project: Project;
  member?: Member;
  onClose: () => void;
}): ReactNode {
  const me = useMe();
  const [userId, setUserId] = useState(member?.user_id ?? null);
  const [can_revise, setCanRevise] = useInputState(member?.can_revise ?? false);
  const [delegate, setDelegate] = useInputState(member?.delegate ?? false);
  const write = useWrite('add_member', { showsError: true, onSuccess: onClose });
  return (
    <FormDialog
      title={member ? 'Rights of a member' : 'Add a member'}
      action={member ? 'Save' : 'Add'}
      disabled={!userId}
      write={write}
      onSubmit={() =>
        userId && write.mutate({ project_id: project.project_id, user_id: userId, can_revise, delegate })
      }
      onClose={onClose}
    >
      {!member && <PrincipalPicker project={project} value={userId} onChange={setUserId} />}
      <Text size="sm" className="written">
        {member ? `${member.name} reads` : 'They will read'} the brief and the references. Membership never
        opens anybody’s memories.
      </Text>
      <Checkbox
        label="May revise"
        description="Changes the project’s articles without asking."
        checked={can_revise}
        onChange={setCanRevise}
      />
      {owns(me, project) && (
        <Checkbox
          label="Delegate"
          description="Leads with you: adds members, declares and revises articles, and decides proposals."
          checked={delegate}
          onChange={setDelegate}
        />
      )}
    </FormDialog>
  );
}
