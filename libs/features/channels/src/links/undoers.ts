import { uniq } from 'es-toolkit';
import {
  about,
  both,
  inPages,
  switchedOnBy,
  undoSetting,
  type NewEvent,
  type Recorded,
  type Sql,
} from '#event-log';
import type { ChannelUnbound } from './events.js';
import { linksOfProjects } from './queries.js';

type Link = ChannelUnbound['data'];

/** The channels that are now bound to the projects from which a target has unbound one. */
function loadLinks(sql: Sql, targets: Recorded[]): Promise<Link[]> {
  const unbindings = targets.filter(({ type }) => type === 'channel.unbound');
  return inPages(uniq(unbindings.map(({ data }) => (data as Link).project_id)), (ids) =>
    linksOfProjects(sql, ids),
  );
}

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

/** A link draws a project's announcements into a channel, so a quarantine removes links and never makes one. */
export const undoLinks = undoSetting<NewEvent<string, Link>, boolean, Link[]>({
  source: { load: loadLinks },
  change: switchedOnBy('channel.bound'),
  narrowest: both,
  set: (stands, _, first, { facts: links, history }) => {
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
