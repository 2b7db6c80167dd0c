import { Injectable } from '@nestjs/common';
import { InboxSources, type InboxItem, type InboxSource } from '#review';
import { UsageRecorder } from '#usage';
import type { Call, Scene } from '#verbs';
import { proposalsProjection } from './projection.js';
import { visibleProposals, waitingForCaller } from './queries.js';

@Injectable()
export class WaitingProposals implements InboxSource {
  readonly category = 'project_changes';
  readonly projection = proposalsProjection.name;

  constructor(
    sources: InboxSources,
    private readonly usage: UsageRecorder,
  ) {
    sources.added.push(this);
  }

  async waiting(scene: Scene): Promise<InboxItem[]> {
    return (await waitingForCaller(scene)).map(
      ({ id, proposer_id, proposer_name, revises, title, project_id, recorded_at }) => ({
        item_id: id,
        kind: 'proposal',
        category: this.category,
        title: `${proposer_name} proposes ${revises ? 'a revision' : 'an article'}: ${title ?? '(erased)'}`,
        requested_by: proposer_id,
        project_id,
        recorded_at,
        action: { tools: ['get_proposal', 'review_proposal'], args: { proposal_id: id } },
      }),
    );
  }

  /** The titles are in the items already. This records that they were served. */
  withText(call: Call, page: InboxItem[]): Promise<InboxItem[]> {
    this.usage.recordOpened(
      call,
      page.flatMap(({ kind, item_id }) => (kind === 'proposal' ? item_id : [])),
    );
    return Promise.resolve(page);
  }

  async openable(scene: Scene, ids: string[]): Promise<string[]> {
    return (await visibleProposals(scene, ids)).map(({ id }) => id);
  }
}
