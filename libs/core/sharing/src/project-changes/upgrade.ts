import { uniqBy } from 'es-toolkit';
import type { EventLog, NewEvent } from '#event-log';
import { MEMORY_FACTS } from '#memory';
import {
  acceptancesBeforeUpgrade,
  departuresBeforeUpgrade,
  needsUpgrade,
  type HasWritten,
  type ProjectsUpgraded,
} from '#projects';
import { grantsEndedBy } from '../departures.js';

const AUTHOR = { principal: 'system', credential: 'system:upgrade', causation: { verb: 'upgrade' } };

const UPGRADED: ProjectsUpgraded = {
  type: 'project.upgraded',
  subject: 'projects',
  owner: 'system',
  data: {},
};

const hasWritten: HasWritten = (userId, projectIds, since) =>
  `EXISTS (SELECT 1 FROM ${MEMORY_FACTS} m WHERE m.owner_id = ${userId} AND m.project_id = ANY(${projectIds})
             AND m.revises IS NULL AND m.revision > ${since})`;

/**
 * Settles, once and in the log, what older events left open: who counts as having accepted a change to a project, and
 * the grants that outlived a member's removal. It runs before the first request, or a new write would count as an old one.
 */
export async function upgradeProjects(log: EventLog): Promise<void> {
  if (!(await needsUpgrade(log.ledger.sql))) return;
  await log.ledger.commit(async (sql, { now }) => {
    // Another node may have been first.
    if (!(await needsUpgrade(sql))) return { events: [], result: null };
    const settled: NewEvent[][] = [await acceptancesBeforeUpgrade(sql, hasWritten)];
    for (const departure of await departuresBeforeUpgrade(sql))
      settled.push(await grantsEndedBy({ sql, now }, departure));
    const events = [...uniqBy(settled.flat(), ({ subject }) => subject), UPGRADED];
    return { events: events.map((event) => ({ ...AUTHOR, ...event })), result: null };
  });
}
