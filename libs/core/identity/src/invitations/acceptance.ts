import { Injectable } from '@nestjs/common';
import { MoreThan, Not } from 'typeorm';
import type { NewEvent } from '#event-log';
import type { Scene } from '#verbs';
import { agentsOf, tokensAmong } from '../queries.js';
import { PrincipalRow, TokenRow } from '../rows.js';
import { endSeenTokens } from './decisions.js';

/** The port through which an acceptance ends what else lets somebody read or speak for these principals. */
export abstract class GrantsAndKeys {
  abstract endAll(scene: Scene, principalIds: string[]): Promise<NewEvent[]>;
}

/**
 * Whoever invites a person sees their first token, and can use it to issue more, to create agents, to share the
 * person's future memories or to bind a key. None of that can be told from the person's own doing, so accepting the
 * invitation ends it all.
 */
@Injectable()
export class Acceptance {
  constructor(private readonly grantsAndKeys: GrantsAndKeys) {}

  async endings(scene: Scene): Promise<NewEvent[]> {
    const { sql, actor } = scene;
    const ids = [actor.id, ...(await agentsOf(sql, [actor.id])).map(({ id }) => id)];
    const tokens = await tokensAmong(sql, { principalIds: ids });
    return [...endSeenTokens(actor, tokens), ...(await this.grantsAndKeys.endAll(scene, ids))];
  }
}

export const hasOpenInvitation = ({ sql, actor }: Scene): Promise<boolean> =>
  sql.existsBy(PrincipalRow, { id: actor.id, invitation_open: true });

/**
 * Whether a sign-in now accepts: it does for as long as the invitation's link is waiting to be used. After that the
 * account may be in daily use, and only the person's own word ends what they have set up.
 */
export const signInAccepts = async (scene: Scene): Promise<boolean> =>
  (await hasOpenInvitation(scene)) &&
  scene.sql.existsBy(TokenRow, {
    principal_id: scene.actor.id,
    issued_by: Not(scene.actor.id),
    browser: 'link',
    lapses_at: MoreThan(new Date(scene.now)),
  });
