import { once } from 'node:events';
import { createServer } from 'node:http';
import { EventRepository, LogLevel } from '@nostr-relay/common';
import { NostrRelay } from '@nostr-relay/core';
import { matchFilter, matchFilters } from 'nostr-tools/filter';
import { finalizeEvent, generateSecretKey, getPublicKey } from 'nostr-tools/pure';
import { WebSocketServer } from 'ws';

const CAP = 500;
const DRIFT_SECONDS = 900;

export const now = () => Math.floor(Date.now() / 1000);
export const tag = (event, name) => event.tags.find(([first]) => first === name)?.[1];

/** The newest 500 of a filter, in the order of their ids, which has nothing to do with that of sending. */
class Store extends EventRepository {
  readonly events = new Map();
  isSearchSupported = () => false;
  destroy = () => Promise.resolve();

  upsert(event) {
    const isDuplicate = this.events.has(event.id);
    this.events.set(event.id, event);
    return { isDuplicate };
  }

  find(filter) {
    const byId = (a, b) => (a.id < b.id ? -1 : 1);
    return [...this.events.values()]
      .filter((event) => matchFilter(filter, event))
      .sort((a, b) => b.created_at - a.created_at || byId(a, b))
      .slice(0, Math.min(filter.limit ?? CAP, CAP))
      .sort(byId);
  }
}

/** A NIP-01 relay on loopback, inside the rules that Buzz adds: NIP-42 first, and NIP-29 channels. */
export class BuzzRelay {
  url: string;
  readonly store = new Store();
  /** Every frame that a client has sent. */
  readonly received = [];
  /** Keys that are turned away when they authenticate. */
  readonly barred = new Set();
  private readonly key = generateSecretKey();
  readonly pubkey = getPublicKey(this.key);
  private readonly channels = new Map();
  private readonly clients = new Map();
  /** Plain requests get the NIP-11 document. */
  private readonly http = createServer((_, response) =>
    response.setHeader('connection', 'close').end(JSON.stringify({ pubkey: null, self: this.pubkey })),
  ).listen(0, '127.0.0.1');
  private readonly server = new WebSocketServer({ server: this.http });
  private readonly core = new NostrRelay(this.store, {
    hostname: '127.0.0.1',
    logLevel: LogLevel.ERROR,
    filterResultCacheTtl: 0,
    eventHandlingResultCacheTtl: 0,
    maxSubscriptionsPerClient: 100,
  });

  static async start() {
    const relay = new BuzzRelay();
    relay.core.register({
      handleMessage: (client, message, next) => relay.admit(client, message, next),
      broadcast: (event) => relay.deliver(event),
    });
    relay.server.on('connection', (socket) => {
      relay.core.handleConnection(socket);
      socket.on('message', (data) => {
        const frame = JSON.parse(data.toString());
        relay.received.push(frame);
        void relay.core.handleMessage(socket, frame);
      });
      socket.on('error', () => socket.terminate());
      socket.on('close', () => {
        relay.core.handleDisconnect(socket);
        relay.clients.delete(socket);
      });
    });
    await once(relay.server, 'listening');
    relay.url = `ws://127.0.0.1:${relay.server.address().port}`;
    return relay;
  }

  /** Stores events as if they had been sent long ago, which spares checking each signature twice. */
  seed(events) {
    for (const event of events) this.store.upsert(event);
  }

  /** Cuts the connections of one key without a closing handshake. */
  drop(pubkey) {
    for (const [socket, client] of this.clients) if (client.pubkey === pubkey) socket.terminate();
  }

  async stop() {
    for (const socket of this.server.clients) socket.terminate();
    await new Promise((resolve) => this.http.close(resolve));
    await this.core.destroy();
  }

  private mayEnter(pubkey, channelId) {
    const channel = this.channels.get(channelId);
    return Boolean(channel && (channel.visibility === 'open' || channel.members.has(pubkey)));
  }

  private objection(pubkey, [type, body, ...filters]) {
    if (type === 'AUTH') return this.barred.has(body.pubkey) && 'restricted: not a member of this relay';
    if (!pubkey) return 'auth-required: authenticate first';
    if (type === 'REQ') {
      const named = filters.flatMap((filter) => filter['#h'] ?? filter['#d'] ?? []);
      return !named.every((id) => this.mayEnter(pubkey, id)) && 'restricted: not a channel member';
    }
    if (type !== 'EVENT') return false;
    const channel = this.channels.get(tag(body, 'h'));
    if (body.pubkey !== pubkey) return 'invalid: not signed by the authenticated key';
    if (this.store.events.has(body.id)) return 'duplicate: already stored';
    if (Math.abs(body.created_at - now()) > DRIFT_SECONDS) return 'invalid: too far from the present';
    if (body.tags.filter(([name]) => name === 'p').length > 50) return 'invalid: too many mentions';
    if (body.kind >= 39000 && body.kind <= 39002) return 'restricted: only the relay signs channel state';
    if (body.kind === 9007) return (channel || !tag(body, 'h') || !tag(body, 'name')) && 'invalid: channel';
    if ([9000, 9001].includes(body.kind)) return channel?.owner !== pubkey && 'restricted: not the owner';
    return !this.mayEnter(pubkey, tag(body, 'h')) && 'restricted: not a channel member';
  }

  private admit(client, message, next) {
    this.clients.set(client.client, client);
    const [type, body] = message;
    const objection = this.objection(client.pubkey, message);
    if (!objection) return next();
    client.sendMessage(
      typeof body === 'string' ? ['CLOSED', body, objection] : ['OK', body.id, false, objection],
    );
    return { messageType: type, success: false };
  }

  private deliver(event) {
    const channelId = tag(event, 'h');
    if ([9007, 9000, 9001].includes(event.kind)) this.govern(channelId, event);
    for (const client of this.clients.values()) {
      for (const [id, filters] of [...client.subscriptions.entries()]) {
        const ofChannel = filters.filter((filter) => filter['#h']?.includes(channelId));
        if (ofChannel.length > 0 && !this.mayEnter(client.pubkey, channelId)) {
          client.subscriptions.delete(id);
          client.sendMessage(['CLOSED', id, 'restricted: no longer a channel member']);
        } else if (matchFilters(ofChannel, event)) client.sendMessage(['EVENT', id, event]);
      }
    }
  }

  private govern(channelId, event) {
    if (event.kind === 9007) {
      const visibility = tag(event, 'visibility') ?? 'open';
      this.channels.set(channelId, { owner: event.pubkey, visibility, members: new Set([event.pubkey]) });
      const type = tag(event, 'channel_type') ?? 'stream';
      this.setState(39000, channelId, [['name', tag(event, 'name')], [visibility], ['t', type]]);
    }
    const { members } = this.channels.get(channelId);
    if (event.kind === 9000) members.add(tag(event, 'p'));
    if (event.kind === 9001) members.delete(tag(event, 'p'));
    const listed = [...members].map((member) => ['p', member]);
    this.setState(39002, channelId, listed);
  }

  /** A replacement is dated after what it replaces, even within one second. */
  private setState(kind, channelId, tags) {
    const [replaced] = this.store.find({ kinds: [kind], '#d': [channelId] });
    this.store.events.delete(replaced?.id);
    const created_at = Math.max(now(), (replaced?.created_at ?? 0) + 1);
    const state = { kind, created_at, content: '', tags: [['d', channelId], ...tags] };
    this.store.upsert(finalizeEvent(state, this.key));
  }
}
