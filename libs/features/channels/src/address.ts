import { NOSTR, refuseSecretKeys } from '#bindings';
import { forbidden, invalidArgument } from '#kernel';
import type { Actor } from '#verbs';

/** A channel's address. It includes the relay, since the same UUID can exist on several. */
export interface Address {
  relay: string;
  channel_id: string;
}

export const isUuid = (text: string): boolean => /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(text);

/** The form of a public key, and of an event's id. */
export const isHex32 = (text: string): boolean => /^[0-9a-f]{64}$/.test(text);

/** A relay's URL in canonical form. It is stored in the clear, so it may hold nothing that could be a credential. */
export function relayOf(text: string): string {
  refuseSecretKeys([text]);
  const url = URL.parse(text);
  if (
    !url ||
    !['ws:', 'wss:'].includes(url.protocol) ||
    url.username ||
    url.password ||
    url.search ||
    url.hash
  )
    throw invalidArgument('relay must be a ws:// or wss:// URL with no login, query or fragment.');
  return url.origin + url.pathname.replace(/\/+$/, '');
}

export function addressOf({ relay, channel_id }: Address): Address {
  if (!isUuid(channel_id)) throw invalidArgument("channel_id must be the channel's UUID, as in its h tag.");
  return { relay: relayOf(relay), channel_id: channel_id.toLowerCase() };
}

export const isSameChannel = (a: Partial<Address>, b: Partial<Address>): boolean =>
  a.relay === b.relay && a.channel_id === b.channel_id;

export function demandNostrForwarder({ token }: Actor): void {
  if (token.role === 'ingest' && token.issuer !== NOSTR)
    throw forbidden(`This ingest token is for another issuer. Use one that was issued for ${NOSTR}.`);
}
