import { Inject, Injectable } from '@nestjs/common';
import { merge } from 'rxjs';
import { Embeddings, type Embeddable } from '#embeddings';
import { EventLog, stampOf, type Reactor } from '#event-log';
import { LOG, type Log } from '#kernel';
import { articlesProjection } from '../projection.js';
import { dropUnusedVectors, storePassageVectors, UNEMBEDDED } from './vector-cache.js';

/** Few, since passages are long and memories wait for the same model. */
const BATCH_PASSAGES = 16;

/** Gives passages their vectors in the background. Owners take turns. */
@Injectable()
export class PassageVectorWriter {
  private reactor?: Reactor;
  private doneAt?: string;

  constructor(
    private readonly embeddings: Embeddings,
    private readonly eventLog: EventLog,
    @Inject(LOG) private readonly log: Log,
  ) {}

  start(): void {
    const wakeOn = merge(this.eventLog.ledger.committed, this.embeddings.availability);
    this.reactor = this.eventLog.react('passage vectors', wakeOn, () => this.step(), this.log);
  }

  async stop(): Promise<void> {
    await this.reactor?.stop();
  }

  private async step(): Promise<boolean> {
    const { model } = this.embeddings;
    if (!model) return false;
    const { ledger } = this.eventLog;
    const { id: modelId } = model.embedder;
    const state = `${modelId} ${stampOf(await ledger.barrier(), articlesProjection)}`;
    if (this.doneAt === state) return false;

    const lineages = await ledger.sql.query<{ id: string }[]>(
      `SELECT min(a.id) AS id ${UNEMBEDDED} GROUP BY a.owner_id`,
      [modelId],
    );
    for (const { id } of lineages) {
      const passages = await ledger.sql.query<(Embeddable & { text_hash: string })[]>(
        `SELECT text_hash, coalesce(redacted, concat_ws(E'\\n', title, content)) AS text, redacted IS NOT NULL AS sensitive
         ${UNEMBEDDED} AND a.id = $2 LIMIT ${BATCH_PASSAGES}`,
        [modelId, id],
      );
      const packed = await this.embeddings.vectorsFor(model, passages);
      const vectors = passages.map(({ text_hash }, at) => ({ text_hash, packed: packed[at] }));
      await storePassageVectors(ledger.sql, id, modelId, vectors);
    }
    if (lineages.length > 0) return true;
    if (!this.doneAt) await dropUnusedVectors(ledger.sql, modelId);
    this.doneAt = state;
    return false;
  }
}
