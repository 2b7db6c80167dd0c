import { Injectable } from '@nestjs/common';
import type { NewEvent } from '#event-log';
import type { Scene } from './actor.js';
import { Text } from './fields.js';

/** What one call of a command did. */
export interface Written {
  events: NewEvent[];
  /** The repositories by which the call chose a project. */
  repositories: Set<string>;
}

export const Notice = (): PropertyDecorator =>
  Text({ optional: true, about: 'What the user should be told of this write, such as who can read it.' });

/** Adds to a write's answer what its caller could not have foreseen, whichever verb made the write. */
@Injectable()
export class Notices {
  readonly sources: ((scene: Scene, written: Written) => Promise<string[]>)[] = [];

  async addTo(answer: { notice?: string }, scene: Scene, written: Written): Promise<object> {
    if (written.events.length === 0) return answer;
    const notices = (await Promise.all(this.sources.map((source) => source(scene, written)))).flat();
    if (notices.length === 0) return answer;
    return { ...answer, notice: [...notices, answer.notice].filter(Boolean).join(' ') };
  }
}
