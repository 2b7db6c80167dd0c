import type { Feature } from '#verbs';
import { Gatherer } from './gatherer.js';
import { ChatHandler, GetChatHandler } from './handlers.js';
import { Keeper } from './keeper.js';
import { Chat, GetChat } from './verbs.js';

export const chatFeature = {
  verbs: [Chat, GetChat],
  providers: [Gatherer, Keeper, ChatHandler, GetChatHandler],
} satisfies Feature;
