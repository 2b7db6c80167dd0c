import { Checkbox, TextInput } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import type { ArgsOf } from 'engram/client';
import { Bot, Plus, UserPlus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Route, Switch } from 'wouter';
import { useWrite } from '../../api/hooks.js';
import { DialogButton, FormDialog } from '../../parts/dialog.js';
import { Loaded } from '../../parts/loaded.js';
import { ProjectPicker } from '../../parts/pickers.js';
import { Empty, Screen, Section } from '../../parts/screen.js';
import { useMay, useMe } from '../../session/me.js';
import { usePrincipals, type Principal } from './accounts.js';
import { OwnershipTree } from './ownership-tree.js';
import { PrincipalScreen } from './principal-screen.js';
import { RoleFields } from './role-fields.js';
import { SecretDialog } from './secret-dialog.js';

function CreateAgent({ onClose }: { onClose: () => void }): ReactNode {
  const may = useMay();
  const [agent, change] = useSetState<ArgsOf<'create_agent'>>({ name: '' });
  const create = useWrite('create_agent', { showsError: true });
  if (create.data) return <SecretDialog title="The agent’s token" issued={create.data} onClose={onClose} />;
  return (
    <FormDialog
      title="New agent"
      action="Create"
      write={create}
      onSubmit={() => create.mutate(agent)}
      onClose={onClose}
    >
      <TextInput
        label="Name"
        required
        data-autofocus
        value={agent.name}
        onChange={({ target }) => change({ name: target.value })}
      />
      <TextInput
        label="Description"
        description="Others see it when they look for a grantee."
        value={agent.description ?? ''}
        onChange={({ target }) => change({ description: target.value || undefined })}
      />
      <ProjectPicker
        description="It becomes a member, and works there by default."
        value={agent.project_id}
        onChange={(project_id) => change({ project_id, share_with_owner: undefined })}
      />
      {may.share && (
        <Checkbox
          label="Share with me"
          description="You can recall what it remembers in that project."
          disabled={!agent.project_id}
          checked={agent.share_with_owner ?? false}
          onChange={({ target }) => change({ share_with_owner: target.checked })}
        />
      )}
      <Checkbox
        label="Grantee"
        description="Anybody on this server can share memories with it and hand off to it."
        checked={agent.grantee ?? false}
        onChange={({ target }) => change({ grantee: target.checked })}
      />
    </FormDialog>
  );
}

function InvitePerson({ onClose }: { onClose: () => void }): ReactNode {
  const [person, change] = useSetState<ArgsOf<'create_user'>>({ name: '', email: '', sign_in: true });
  const invite = useWrite('create_user', { showsError: true });
  if (invite.data) return <SecretDialog title="The invitation" issued={invite.data} onClose={onClose} />;
  return (
    <FormDialog
      title="Invite a person"
      action="Invite"
      write={invite}
      onSubmit={() => invite.mutate(person)}
      onClose={onClose}
    >
      <TextInput
        label="Name"
        required
        data-autofocus
        value={person.name}
        onChange={({ target }) => change({ name: target.value })}
      />
      <TextInput
        label="Email"
        description="Engram sends no mail. You get a link to pass on."
        type="email"
        required
        value={person.email}
        onChange={({ target }) => change({ email: target.value })}
      />
      <RoleFields kind="human" value={person.roles ?? []} onChange={(roles) => change({ roles })} />
    </FormDialog>
  );
}

function Accounts({ all }: { all: Principal[] }): ReactNode {
  const me = useMe();
  const may = useMay();
  const others = all.filter(({ kind, user_id }) => kind === 'human' && user_id !== me.user_id);
  return (
    <>
      <Section title="You and your agents">
        <OwnershipTree roots={all.filter(({ user_id }) => user_id === me.user_id)} all={all} />
        {!all.some(({ owner_user_id }) => owner_user_id === me.user_id) && (
          <Empty icon={Bot} title="No agents yet">
            {may.createAgents
              ? 'Create an agent to give it a memory of its own.'
              : 'Creating agents needs the role “Agent manager”. Ask an administrator for it.'}{' '}
            For a tool that should use your own memory, open your account and issue a token.
          </Empty>
        )}
      </Section>
      {others.length > 0 && (
        <Section
          title="Other people"
          about="You can stop their accounts and tokens. You cannot read their memories."
        >
          <OwnershipTree roots={others} all={all} />
        </Section>
      )}
    </>
  );
}

function Overview(): ReactNode {
  const may = useMay();
  return (
    <Screen
      title="Agents"
      about="Each account has a memory of its own. Open one for its tokens and keys."
      actions={
        <>
          {may.administer && (
            <DialogButton leftSection={<UserPlus />} dialog={(close) => <InvitePerson onClose={close} />}>
              Invite a person
            </DialogButton>
          )}
          {may.createAgents && (
            <DialogButton
              variant="filled"
              leftSection={<Plus />}
              dialog={(close) => <CreateAgent onClose={close} />}
            >
              New agent
            </DialogButton>
          )}
        </>
      }
    >
      <Loaded query={usePrincipals()}>{(all) => <Accounts all={all} />}</Loaded>
    </Screen>
  );
}

export default function Agents(): ReactNode {
  return (
    <Switch>
      <Route path="/agents/:userId">{({ userId }) => <PrincipalScreen key={userId} userId={userId} />}</Route>
      <Route component={Overview} />
    </Switch>
  );
}
