import { Injectable } from '@nestjs/common';
import { Departures, type Departure } from '#projects';
import type { Scene } from '#verbs';
import { itemWithdrawn } from './decisions.js';
import type { ItemWithdrawn } from './events.js';
import { itemsOf, PENDING_ITEMS, selectRecaps } from './queries.js';

/**
 * Withdraws the pending hand-offs to those who leave a project. Those from them stay, since they show the leavers
 * nothing.
 */
async function handOffsEndedBy(
  { sql }: Scene,
  { project_id, leaving, staying }: Departure,
): Promise<ItemWithdrawn[]> {
  const recaps = await selectRecaps(
    sql,
    `project_id = $1 AND receiver_id = ANY($2) AND author_id = ANY($3) AND EXISTS (SELECT 1 ${PENDING_ITEMS})`,
    [project_id, leaving, staying],
  );
  const withdrawals: ItemWithdrawn[] = [];
  for (const recap of recaps) {
    const pending = (await itemsOf(sql, recap.id)).filter(({ status }) => status === 'pending');
    withdrawals.push(...pending.map((item) => itemWithdrawn(recap, item)));
  }
  return withdrawals;
}

@Injectable()
export class DepartingHandOffs {
  constructor(departures: Departures) {
    departures.endings.push(handOffsEndedBy);
  }
}
