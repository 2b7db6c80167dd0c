import type { Address } from '../address.js';
import { KIND, type Heard } from './heard.js';

export type RoomOf = (address: Partial<Address>) => Room;

/** What the relay has said of one channel. State under any other key says nothing, and so does all while its key is unknown. */
export class Room {
  readonly hasRelayKey: boolean;
  readonly isDirect: boolean;
  /** The relay has described it, and not as a direct message. */
  readonly isChannel: boolean;
  readonly hasRoster: boolean;
  private readonly trusted: Heard[];

  constructor(states: Heard[], relayKey: string | undefined) {
    this.hasRelayKey = relayKey !== undefined;
    this.trusted = states.filter(({ pubkey }) => pubkey === relayKey);
    this.isDirect = this.trusted.some(({ says_direct }) => says_direct);
    this.isChannel = !this.isDirect && this.trusted.some(({ kind }) => kind === KIND.metadata);
    this.hasRoster = this.trusted.some(({ kind }) => kind === KIND.members);
  }

  hasMember(key: string): boolean {
    return this.lastWordOn(key, KIND.members, [KIND.joined, KIND.left]);
  }

  hasModerator(key: string): boolean {
    return this.lastWordOn(key, KIND.moderators, [KIND.left]);
  }

  /** Events of one second have no order, so those of the latest second must all say yes. */
  private lastWordOn(key: string, listKind: number, noticeKinds: number[]): boolean {
    const words = this.trusted.filter(
      ({ kind, keys }) => kind === listKind || (noticeKinds.includes(kind) && keys.includes(key)),
    );
    const latest = words.reduce((time, { created_at }) => Math.max(time, created_at), -1);
    const last = words.filter(({ created_at }) => created_at === latest);
    return last.length > 0 && last.every(({ kind, keys }) => kind !== KIND.left && keys.includes(key));
  }
}
