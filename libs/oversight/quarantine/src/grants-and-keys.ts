import { Injectable } from '@nestjs/common';
import { endBindingsOf } from '#bindings';
import type { NewEvent } from '#event-log';
import { GrantsAndKeys } from '#identity';
import { endGrantsOf } from '#sharing';
import type { Scene } from '#verbs';

/** What a quarantine has ended is ended again, so that undoing the quarantine cannot bring it back. */
@Injectable()
export class StoredGrantsAndKeys extends GrantsAndKeys {
  async endAll(scene: Scene, principalIds: string[]): Promise<NewEvent[]> {
    return [...(await endGrantsOf(scene, principalIds)), ...(await endBindingsOf(scene, principalIds))];
  }
}
