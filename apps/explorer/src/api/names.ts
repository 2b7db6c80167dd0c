import { useMemo } from 'react';
import { useMe } from '../session/me.js';
import { useAll } from './hooks.js';

type Namer = (id: string) => string;

/** Gives a function from an account's id to its name, or to the id itself if the caller may not know the name. */
export function usePrincipalName(): Namer {
  const me = useMe();
  const { data: overseen } = useAll('list_principals', 'principals', {});
  const { data: directory } = useAll('list_grantees', 'grantees', {});
  return useMemo(() => {
    const known = [me, ...(overseen ?? []), ...(directory ?? [])];
    const names = new Map(known.map(({ user_id, name }) => [user_id, name]));
    return (id) => names.get(id) ?? id;
  }, [me, overseen, directory]);
}

export function useProjectName(): Namer {
  const { data: projects } = useAll('list_projects', 'projects', {});
  return (id) => projects?.find(({ project_id }) => project_id === id)?.name ?? id;
}
