import { Injectable } from '@nestjs/common';
import { Memory } from '#memory';
import { Choice, Described, Nested, Text, TextList, Time, type Call, type Scene } from '#verbs';

export const INBOX_CATEGORIES = ['memory', 'approvals', 'project_changes'] as const;
export type InboxCategory = (typeof INBOX_CATEGORIES)[number];

export class Action {
  @TextList({ about: 'The verbs that act on it.' }) tools!: string[];
  @Described({ type: 'object' }, { about: 'The arguments that name it.' }) args!: Record<string, string>;
}

export class InboxItem {
  @Text() item_id!: string;
  @Text({
    about:
      'reflection, inferred, hand_off, contradiction, supersession, clashes, proposal, intent, repository or pool. More kinds may be added.',
  })
  kind!: string;
  @Choice(INBOX_CATEGORIES) category!: InboxCategory;
  @Text() title!: string;
  @Text({ about: 'A user_id.' }) requested_by!: string;
  @Text({ optional: true }) project_id?: string;
  @Time() recorded_at!: string;
  @Nested(Action) action!: Action;
  @Nested(Memory, { optional: true, about: 'The older side of a contradiction.' }) retiring?: Memory;
  @Nested(Memory, { optional: true, about: 'The newer side.' }) keeping?: Memory;
}

/** One kind of thing that can wait for a principal. */
export interface InboxSource {
  category: InboxCategory;
  /** The projection whose changes can add an item. */
  projection: string;
  /** All that waits for the caller. */
  waiting(scene: Scene): Promise<InboxItem[]>;
  /** Adds memory text to its own items of a page, and leaves the rest. Only what is served counts as read. */
  withText?(call: Call, page: InboxItem[]): Promise<InboxItem[]>;
  /**
   * Those of the ids that name an item of this kind which the caller can open. Only a kind that the event stream
   * announces needs it.
   */
  openable?(scene: Scene, ids: string[]): Promise<string[]>;
}

/** The sources that other features add. */
@Injectable()
export class InboxSources {
  readonly added: InboxSource[] = [];
}
