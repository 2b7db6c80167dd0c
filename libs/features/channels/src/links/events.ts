import type { NewEvent } from '#event-log';
import type { Address } from '../address.js';

export const VISIBILITIES = ['open', 'private'] as const;
export type Visibility = (typeof VISIBILITIES)[number];

/** The subject is the link between one project and one channel, and the owner is the project's. Its first author is its binder. */
export type ChannelBound = NewEvent<
  'channel.bound',
  Address & { project_id: string; visibility?: Visibility },
  { name?: string }
>;

/** What is left out stays as it was. */
export type ChannelNoted = NewEvent<'channel.noted', { visibility?: Visibility }, { name?: string }>;

export type ChannelUnbound = NewEvent<'channel.unbound', Address & { project_id: string }>;

/** The subject is the sub-project. It is only recorded when it changes. */
export type InheritanceSwitched = NewEvent<'channel.inheritance_switched', { on: boolean }>;

export type LinkEvent = ChannelBound | ChannelNoted | ChannelUnbound | InheritanceSwitched;
