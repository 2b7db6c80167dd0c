import type { InboxItem, InboxSource } from '../inbox/item.js';
import { recapsProjection } from './projection.js';
import { onlyVisible, PENDING_ITEMS, selectRecaps } from './queries.js';
import type { Recap } from './recap.js';

function itemFor(recap: Recap): InboxItem {
  const { id, kind, author_id, author_name, project_id, recorded_at, pending_count } = recap;
  const what = pending_count === 1 ? '1 suggested memory' : `${pending_count} suggested memories`;
  const label = recap.task_ref ?? recap.context_ref;
  return {
    item_id: id,
    kind,
    category: 'memory',
    title: what + (kind === 'hand_off' ? ` from ${author_name}` : '') + (label ? `: ${label}` : ''),
    requested_by: author_id,
    project_id,
    recorded_at,
    action: { tools: ['get_recap', 'review_recap', 'accept_memories'], args: { recap_id: id } },
  };
}

export const waitingRecaps: InboxSource = {
  category: 'memory',
  projection: recapsProjection.name,
  async waiting(scene) {
    const recaps = await selectRecaps(scene.sql, `receiver_id = $1 AND EXISTS (SELECT 1 ${PENDING_ITEMS})`, [
      scene.actor.id,
    ]);
    return (await onlyVisible(scene, recaps)).map(itemFor);
  },
};
