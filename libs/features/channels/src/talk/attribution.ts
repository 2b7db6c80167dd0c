import { memoize, uniq } from 'es-toolkit';
import { bindingsOfKeys, NOSTR, type SignedEvent } from '#bindings';
import { projectIdsOf } from '#projects';
import type { Scene } from '#verbs';
import { isSameChannel } from '../address.js';
import { holderAt, isLate } from '../holders.js';
import { isInEffect, projectOfTalk, projectsOn } from '../links/decisions.js';
import type { Links } from '../links/links.js';
import type { Arrival } from './decisions.js';
import { valuesOf, type Heard } from './heard.js';

export interface Verified {
  event: SignedEvent;
  heard: Heard;
}

/** Says whose each event of one relay is, and which project's. A speaker declares one with a `project` tag. */
export async function attribute(
  scene: Scene,
  links: Links,
  relay: string,
  verified: Verified[],
): Promise<Arrival[]> {
  const { sql, now } = scene;
  const bindings = await bindingsOfKeys(sql, NOSTR, [...new Set(verified.map(({ event }) => event.pubkey))]);
  const arriving = verified.map(({ heard }) => heard);
  const channelIds = uniq(arriving.flatMap(({ channel_id }) => channel_id ?? []));
  const addresses = channelIds.map((channel_id) => ({ relay, channel_id }));
  const inEffect = await links.inEffectOn(scene, addresses, arriving);
  const projectsOf = memoize((userId: string) => projectIdsOf(sql, [userId]));
  const linksOf = memoize((projectId: string) => links.ofProject(scene, projectId, arriving));

  async function projectOf({ event, heard }: Verified, userId?: string): Promise<string | undefined> {
    if (!heard.channel_id) return undefined;
    const named = valuesOf(event.tags, 'project').at(0);
    const counts =
      named &&
      userId &&
      (await projectsOf(userId)).includes(named) &&
      (await linksOf(named)).some((link) => isInEffect(link) && isSameChannel(link, heard));
    return projectOfTalk(projectsOn(heard, inEffect), counts ? named : undefined);
  }

  const arrivals: Arrival[] = [];
  for (const each of verified) {
    const { pubkey, created_at, content, tags, sig } = each.event;
    const holder = holderAt(bindings, pubkey, created_at);
    const user_id = holder?.principal_id;
    const attribution = {
      user_id,
      late: isLate(holder, now) || undefined,
      project_id: await projectOf(each, user_id),
    };
    arrivals.push({ heard: each.heard, text: { content, tags, sig }, attribution });
  }
  return arrivals;
}
