import { groupBy } from 'es-toolkit';
import type { NewEvent, Recorded } from '#event-log';
import type { Instant } from '#kernel';
import { about, keptFor, together, type Link, type Ruling, type Undoer } from './docket.js';
import { both, switchedOnBy, undoSetting } from './setting.js';

type Noted = NewEvent<string, { visibility?: string }, { name?: string }>;

/** The link as it was last noted, since unbinding keeps neither its name nor its visibility. */
function boundAgain(first: Recorded, link: Link, history: Recorded[]): NewEvent {
  const notes = (history as Recorded<Noted>[]).filter(({ subject }) => subject === first.subject);
  return {
    type: 'channel.bound',
    ...about(first),
    data: { ...link, visibility: notes.findLast(({ data }) => data.visibility)?.data.visibility },
    text: { name: notes.findLast(({ text }) => text?.name)?.text?.name },
  };
}

/** A link draws a project's announcements into a channel, and so a quarantine makes none. */
export const undoLinks = undoSetting<NewEvent<string, Link>, boolean>({
  change: switchedOnBy('channel.bound'),
  narrowest: both,
  set: (stands, _, first, { links, history }) => {
    const { project_id, relay, channel_id } = first.data;
    const link = { project_id, relay, channel_id };
    if (!stands) return { type: 'channel.unbound', ...about(first), data: link };
    const isBoundAnew = links.some(
      (other) => other.project_id === project_id && other.relay === relay && other.channel_id === channel_id,
    );
    return isBoundAnew ? 'later_work' : boundAgain(first, link, history);
  },
});

export const undoInheritance = undoSetting<NewEvent<string, { on: boolean }>, boolean>({
  change: ({ data }) => ({ before: !data.on, after: data.on }),
  narrowest: both,
  set: (on, _, first) => ({ type: 'channel.inheritance_switched', ...about(first), data: { on } }),
});

function undoIntent(history: Recorded[], targets: Recorded[], now: Instant): Ruling {
  const [created, ...endings] = history as Recorded<NewEvent<string, { expires_at: Instant }>>[];
  if (endings.length > 0) return { reversals: [], kept: keptFor('intent_closed', history) };
  if (!targets.includes(created) || created.data.expires_at <= now) return { reversals: [], kept: [] };
  const event = { type: 'intent.cancelled', ...about(created), data: {} };
  return { reversals: [{ event, reverses: [created] }], kept: [] };
}

/** A pending intent is cancelled, so that its actor is not asked to sign what a suspect token wanted. */
export const undoIntents: Undoer = (history, { targets, now }) =>
  together(
    Object.values(groupBy(history, ({ subject }) => subject)).map((each) => undoIntent(each, targets, now)),
  );
