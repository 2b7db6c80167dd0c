import { Inject, Injectable } from '@nestjs/common';
import { merge } from 'rxjs';
import { EventLog, stampOf, type Reactor, type Sql } from '#event-log';
import { LOG, type Log } from '#kernel';
import { Embeddings, type Embeddable, type Model } from './embeddings.js';

/** Texts of one owner only: a quantised model lets the texts of a batch affect each other's vectors. */
export interface Batch {
  texts: Embeddable[];
  /** Takes a vector in hex for each text, or undefined for one that the model refused or was not given. */
  store(vectors: (string | undefined)[]): Promise<unknown>;
}

/** A kind of text that gets vectors. It owns their table, since it must delete them when the text is erased. */
export interface VectorSource {
  readonly name: string;
  /** The projection whose changes can bring new texts. */
  readonly projection: { name: string };
  /** One batch for each owner who has texts without a vector, so that one's import does not starve the rest. */
  nextRound(sql: Sql, model: string, isFirstPass: boolean): AsyncIterable<Batch>;
  /** Deletes the vectors that are of no more use. It is called once, when the first pass has left nothing to embed. */
  prune(sql: Sql, model: string): Promise<void>;
}

/** Gives texts their vectors in the background. Each source has its own loop, so that its backlog holds up no other. */
@Injectable()
export class VectorWriter {
  /** A source adds itself when it is constructed. */
  readonly sources: VectorSource[] = [];
  private reactors: Reactor[] = [];
  private readonly caughtUp = new Map<VectorSource, { model: Model; stamp: string }>();

  constructor(
    private readonly embeddings: Embeddings,
    private readonly eventLog: EventLog,
    @Inject(LOG) private readonly log: Log,
  ) {}

  start(): void {
    this.embeddings.start();
    const wakeOn = merge(this.eventLog.ledger.committed, this.embeddings.availability);
    this.reactors = this.sources.map((source) =>
      this.eventLog.react(source.name, wakeOn, () => this.embedRound(source), this.log),
    );
  }

  async stop(): Promise<void> {
    await Promise.all([...this.reactors.map((reactor) => reactor.stop()), this.embeddings.close()]);
  }

  /** Says whether there may be more to do. */
  private async embedRound(source: VectorSource): Promise<boolean> {
    const { model } = this.embeddings;
    if (!model) return false;
    const { ledger } = this.eventLog;
    const stamp = stampOf(await ledger.barrier(), source.projection);
    const last = this.caughtUp.get(source);
    if (last?.model === model && last.stamp === stamp) return false;

    let foundWork = false;
    for await (const batch of source.nextRound(ledger.sql, model.embedder.id, !last)) {
      const vectors = await this.embeddings.vectorsFor(model, batch.texts);
      await batch.store(vectors.map((packed) => packed && Buffer.from(packed).toString('hex')));
      foundWork = true;
    }
    if (foundWork) return true;
    if (!last) await source.prune(ledger.sql, model.embedder.id);
    this.caughtUp.set(source, { model, stamp });
    return false;
  }
}
