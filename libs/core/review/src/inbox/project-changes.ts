import { projectsProjection } from '#projects';
import { changesFor } from '#sharing';
import type { InboxSource } from './item.js';

export const waitingChanges: InboxSource = {
  category: 'project_changes',
  projection: projectsProjection.name,
  async waiting(scene) {
    const waiting = (await changesFor(scene)).filter(({ status }) => status === 'waiting');
    return waiting.map(({ change_id, kind, title, requested_by, project_ids, recorded_at }) => ({
      item_id: change_id,
      kind,
      category: 'project_changes',
      title,
      requested_by,
      project_id: project_ids.at(0),
      recorded_at,
      action: { tools: ['accept_project_change', 'decline_project_change'], args: { change_id } },
    }));
  },
};
