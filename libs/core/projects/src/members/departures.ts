import { Injectable } from '@nestjs/common';
import { sortBy, unionBy } from 'es-toolkit';
import type { NewEvent, Sql } from '#event-log';
import { agentsOf, principalsWithIds } from '#identity';
import type { Scene } from '#verbs';
import { membersOf } from '../queries.js';
import { ProjectRow, type MemberRow } from '../rows.js';
import { memberRemoved } from './decisions.js';
import { sidesOf, type Departure } from './sides.js';

export async function departureFrom(
  sql: Sql,
  project: ProjectRow,
  members: Pick<MemberRow, 'user_id'>[],
  userId: string,
): Promise<Departure> {
  const ids = [project.owner_id, userId, ...members.map(({ user_id }) => user_id)];
  const accounts = unionBy(await principalsWithIds(sql, ids), await agentsOf(sql, ids), ({ id }) => id);
  return sidesOf(project, sortBy(accounts, ['revision']), userId);
}

/** What ends when a member goes. The features that let text cross between members each add their part. */
@Injectable()
export class Departures {
  readonly endings: ((scene: Scene, departure: Departure) => Promise<NewEvent[]>)[] = [];

  async endingsOf(scene: Scene, departure: Departure): Promise<NewEvent[]> {
    const events: NewEvent[][] = [];
    for (const ending of this.endings) events.push(await ending(scene, departure));
    return events.flat();
  }

  /**
   * The events that follow from a removal which was decided elsewhere: the removal of the member's agents, and all
   * that ends with it.
   */
  async following(scene: Scene, projectId: string, userId: string): Promise<NewEvent[]> {
    const project = await scene.sql.findOneByOrFail(ProjectRow, { id: projectId });
    const members = await membersOf(scene.sql, projectId);
    const departure = await departureFrom(scene.sql, project, members, userId);
    const agents = members.filter(({ user_id }) => user_id !== userId && departure.leaving.includes(user_id));
    return [
      ...agents.map((agent) => memberRemoved(project, agent)),
      ...(await this.endingsOf(scene, departure)),
    ];
  }
}
