import type { AnswerOf } from 'engram/client';
import { createContext, use } from 'react';

export type Me = AnswerOf<'whoami'>;

export const MeContext = createContext<Me | undefined>(undefined);

export const useMe = (): Me => use(MeContext) as Me;

/**
 * Only for hiding controls that can never work. The server decides.
 * A sign-in always writes, with the role `owner` and no pins, since no weaker token can make one.
 */
export function useMay(): Record<'share' | 'administer' | 'audit' | 'createAgents', boolean> {
  const { roles, credential } = useMe();
  const holds = (role: Me['roles'][number]): boolean => roles.includes('admin') || roles.includes(role);
  return {
    share: credential.can_share !== false,
    administer: holds('admin'),
    audit: holds('auditor'),
    createAgents: holds('agent_manager'),
  };
}
