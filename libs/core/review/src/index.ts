import type { Feature } from '#verbs';
import { InboxSources } from './inbox/item.js';
import { ListInbox, ListInboxHandler } from './inbox/list-inbox.js';
import { announcementsProjection } from './live/projection.js';
import { StreamEvents, StreamEventsHandler } from './live/stream-events.js';
import { Vigil } from './live/vigil.js';
import { DepartingHandOffs } from './recaps/departures.js';
import { recapsProjection } from './recaps/projection.js';
import { GetRecap, GetRecapHandler, ListRecaps, ListRecapsHandler } from './recaps/read-recaps.js';
import {
  AcceptMemories,
  AcceptMemoriesHandler,
  RecapReviewer,
  ReviewRecap,
  ReviewRecapHandler,
} from './recaps/review-recap.js';
import { SuggestMemories, SuggestMemoriesHandler } from './recaps/suggest-memories.js';
import { WithdrawRecap, WithdrawRecapHandler } from './recaps/withdraw-recap.js';

export { InboxSources, type InboxItem, type InboxSource } from './inbox/item.js';
export type { ItemWithdrawn, RecapCreated } from './recaps/events.js';
export { acceptItem, suggest } from './recaps/decisions.js';
export { categoryOf } from './recaps/gathering.js';
export { MAX_RECAP_ITEMS } from './recaps/recap.js';
export { waitingRecaps } from './recaps/inbox-source.js';
export { Vigil };

export const reviewFeature = {
  verbs: [
    SuggestMemories,
    ListInbox,
    GetRecap,
    ListRecaps,
    ReviewRecap,
    AcceptMemories,
    WithdrawRecap,
    StreamEvents,
  ],
  providers: [
    Vigil,
    InboxSources,
    RecapReviewer,
    DepartingHandOffs,
    SuggestMemoriesHandler,
    ListInboxHandler,
    GetRecapHandler,
    ListRecapsHandler,
    ReviewRecapHandler,
    AcceptMemoriesHandler,
    WithdrawRecapHandler,
    StreamEventsHandler,
  ],
  projections: { ledger: [recapsProjection, announcementsProjection] },
} satisfies Feature;
