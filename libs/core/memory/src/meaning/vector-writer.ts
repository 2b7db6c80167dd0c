import { Inject, Injectable } from '@nestjs/common';
import { merge } from 'rxjs';
import { EventLog, type Reactor } from '#event-log';
import { LOG, type Log } from '#kernel';
import { redactedText } from '../features.js';
import { memoryProjection } from '../projection.js';
import { Embeddings, type Embeddable, type Model } from '#embeddings';
import {
  dropOtherModels,
  nextToEmbed,
  nextToEmbedAgain,
  ownersWithWork,
  storeVectors,
  type Unembedded,
} from './vector-cache.js';

const BATCH_MEMORIES = 64;

function embeddable(memory: Unembedded): Embeddable {
  const { title, content } = (memory.sensitive && redactedText(memory)) || memory;
  return { text: title ? `${title}\n${content}` : content, sensitive: memory.sensitive };
}

/** Gives memories their vectors in the background. Owners take turns, so one's import does not starve the rest. */
@Injectable()
export class VectorWriter {
  private reactor?: Reactor;
  private doneAt?: { model: Model; changedAt: number };

  constructor(
    private readonly embeddings: Embeddings,
    private readonly eventLog: EventLog,
    @Inject(LOG) private readonly log: Log,
  ) {}

  start(): void {
    this.embeddings.start();
    const wakeOn = merge(this.eventLog.ledger.committed, this.embeddings.availability);
    this.reactor = this.eventLog.react('vectors', wakeOn, () => this.step(), this.log);
  }

  async stop(): Promise<void> {
    await Promise.all([this.reactor?.stop(), this.embeddings.close()]);
  }

  private async step(): Promise<boolean> {
    const { model } = this.embeddings;
    if (!model) return false;
    const { ledger } = this.eventLog;
    const { id } = model.embedder;
    const changedAt = (await ledger.barrier()).changedAt[memoryProjection.name];
    if (this.doneAt?.model === model && this.doneAt.changedAt === changedAt) return false;

    const owners = await ownersWithWork(ledger.sql, id);
    for (const ownerId of owners)
      await this.embed(model, await nextToEmbed(ledger.sql, ownerId, id, BATCH_MEMORIES));
    if (owners.length > 0) return true;
    if (!this.doneAt) {
      const gaps = await nextToEmbedAgain(ledger.sql, id, BATCH_MEMORIES);
      for (const memory of gaps) await this.embed(model, [memory]);
      if (gaps.length > 0) return true;
      await dropOtherModels(ledger.sql, id);
    }
    this.doneAt = { model, changedAt };
    return false;
  }

  /** The memories are one owner's. */
  private async embed(model: Model, memories: Unembedded[]): Promise<void> {
    if (memories.length === 0) return;
    const vectors = await this.embeddings.vectorsFor(model, memories.map(embeddable));
    const rows = memories.map(({ revision }, at) => ({ revision, packed: vectors[at] }));
    await storeVectors(this.eventLog.ledger.sql, memories[0].owner_id, model.embedder.id, rows);
  }
}
