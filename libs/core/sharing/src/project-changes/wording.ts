import type { Route } from '#projects';

const list = new Intl.ListFormat('en');
const IDS_SHOWN = 20;

const takingBack = (changeId: string): string => `To take that back: engram project decline ${changeId}`;

export function acceptanceNotice(route: Route, readers: string[], contextReaders: string[]): string {
  const { id, repository, project_name } = route;
  const others = contextReaders.filter((name) => !readers.includes(name));
  return [
    `By naming ${project_name}, this write accepted its repository ${repository}: what you write there now goes to ${project_name}.`,
    readers.length > 0
      ? `${list.format(readers)} can read it.`
      : `Anybody with whom you later share ${project_name} will read it.`,
    ...(others.length > 0 ? [`${list.format(others)} can read what is in a context shared with them.`] : []),
    `${takingBack(id)}.`,
  ].join(' ');
}

export const poolNotice = (changeId: string): string =>
  `This write accepted a pool: what you share in one of its projects now shows in all of them. ${takingBack(changeId)}.`;

export const sharedNotice = ({ id, repository, project_name }: Route, readers: string[]): string =>
  `This is not private: ${list.format(readers)} can read it. It went to ${project_name}, because an earlier write ` +
  `that named that project accepted ${repository}. ${takingBack(id)}. To keep it so: engram project accept ${id}.`;

export function leftBehindNotice(memoryIds: string[]): string {
  if (memoryIds.length === 0) return 'No memory has gone to that project since this was accepted.';
  const count = memoryIds.length === 1 ? '1 memory has' : `${memoryIds.length} memories have`;
  const more = memoryIds.length > IDS_SHOWN ? ', and more' : '';
  return (
    `${count} gone to that project since this was accepted: ${memoryIds.slice(0, IDS_SHOWN).join(', ')}${more}. ` +
    'Its grants still cover what stays there. To move one: engram rescope <memory-id> project --project <another project>'
  );
}
