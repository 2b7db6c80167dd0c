import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import { once, withTimeout } from 'es-toolkit';
import { BehaviorSubject, filter, firstValueFrom, Subject } from 'rxjs';
import { Fault, LOG, type Log } from '#kernel';
import {
  openEmbedder,
  TextRefused,
  type DownloadProgress,
  type Embedder,
  type EmbeddingsSource,
} from '#models';
import { calibrate, CALIBRATION_TEXTS, packVector, type Calibration } from '#ranking';
import { Settings } from '#settings';

export const EMBEDDING_STATES = ['ready', 'loading', 'off', 'unavailable'] as const;

export interface Model {
  embedder: Embedder;
  calibration: Calibration;
}

export interface Availability {
  state: (typeof EMBEDDING_STATES)[number];
  model?: Model;
  /** Why it is unavailable. */
  problem?: string;
}

/** A text to embed. A sensitive one has had its credentials taken out. */
export interface Embeddable {
  text: string;
  sensitive: boolean;
}

const QUERY_TIMEOUT_MS = 5000;
const FIRST_RETRY_MS = 1000;
const LAST_RETRY_MS = 300_000;

function sourceOf({
  embeddings,
  embeddingsModel: model,
  embeddingsApiKey: apiKey,
  modelDir,
}: Settings): EmbeddingsSource {
  return embeddings === 'local'
    ? { kind: 'local', model, cacheDir: modelDir }
    : { kind: 'endpoint', url: embeddings, model: model as string, apiKey };
}

/** Keeps the embedding model open in the background. Nothing waits for it: without it recall goes by words. */
@Injectable()
export class Embeddings {
  readonly availability: BehaviorSubject<Availability>;
  readonly downloads = new Subject<DownloadProgress>();
  /** The model that was last open. Only its vectors are used, even while it is unavailable. */
  modelId?: string;
  private readonly closing = new AbortController();
  private running?: Promise<void>;
  private checking?: Promise<boolean>;

  constructor(
    private readonly settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {
    this.availability = new BehaviorSubject<Availability>({
      state: settings.embeddings === 'off' ? 'off' : 'loading',
    });
  }

  get model(): Model | undefined {
    return this.availability.value.model;
  }

  start(): void {
    if (this.settings.embeddings !== 'off') this.running = this.keepOpen();
  }

  async close(): Promise<void> {
    this.closing.abort();
    this.availability.next({ state: 'off' });
    await this.running;
  }

  /** The query's vector, or undefined when the model cannot give it in time. */
  async meaningOf(query: string): Promise<{ vector: Float32Array; calibration: Calibration } | undefined> {
    const { model } = this;
    if (!model) return undefined;
    try {
      const vector = await withTimeout(() => model.embedder.embedQuery(query), QUERY_TIMEOUT_MS);
      return { vector, calibration: model.calibration };
    } catch {
      // The check waits, because a queue that is full now would refuse it too, although the model works.
      setTimeout(() => void this.stillWorks(model), QUERY_TIMEOUT_MS).unref();
      return undefined;
    }
  }

  /** A sensitive text never leaves the process, so only a local model gives it a vector. */
  async vectorsFor(model: Model, items: Embeddable[]): Promise<(Uint8Array | undefined)[]> {
    const isGiven = ({ sensitive }: Embeddable): boolean =>
      !sensitive || this.settings.embeddings === 'local';
    const texts = items.filter(isGiven).map(({ text }) => text);
    const vectors = texts.length > 0 ? await this.packedVectorsOf(model, texts) : [];
    return items.map((item) => (isGiven(item) ? vectors.shift() : undefined));
  }

  /** Halves a refused batch down to the text at fault, which gets no vector. Any other failure is retried later. */
  private async packedVectorsOf(model: Model, texts: string[]): Promise<(Uint8Array | undefined)[]> {
    try {
      return (await model.embedder.embedPassages(texts)).map(packVector);
    } catch (error) {
      if (!(await this.stillWorks(model)) || !(error instanceof TextRefused)) throw error;
      if (texts.length > 1) {
        const half = texts.length >> 1;
        return [
          ...(await this.packedVectorsOf(model, texts.slice(0, half))),
          ...(await this.packedVectorsOf(model, texts.slice(half))),
        ];
      }
      this.log.warn({ error }, 'the model refused a text, which will be found by its words alone');
      return [undefined];
    }
  }

  /** Probes the model with a harmless text, so that one caller's refused text is not taken for an outage. */
  private stillWorks(model: Model): Promise<boolean> {
    return (this.checking ??= model.embedder
      .embedQuery(CALIBRATION_TEXTS.queries[0])
      .then(
        () => true,
        (error: unknown) => {
          if (this.model === model) this.report(error);
          return false;
        },
      )
      .finally(() => (this.checking = undefined)));
  }

  private async keepOpen(): Promise<void> {
    const { signal } = this.closing;
    for (let retryMs = FIRST_RETRY_MS; !signal.aborted; retryMs = Math.min(retryMs * 2, LAST_RETRY_MS)) {
      try {
        await this.serveUntilBroken();
        retryMs = FIRST_RETRY_MS;
      } catch (error) {
        this.report(error);
      }
      await sleep(retryMs, undefined, { signal }).catch(() => undefined);
    }
  }

  private async serveUntilBroken(): Promise<void> {
    const { signal } = this.closing;
    const embedder = await openEmbedder(sourceOf(this.settings), {
      signal,
      onProgress: (step) => this.downloads.next(step),
    });
    const close = once(() => embedder.close());
    const onAbort = (): void => void close();
    signal.addEventListener('abort', onAbort);
    try {
      const queries = await Promise.all(CALIBRATION_TEXTS.queries.map((text) => embedder.embedQuery(text)));
      const calibration = calibrate(queries, await embedder.embedPassages([...CALIBRATION_TEXTS.passages]));
      signal.throwIfAborted();
      this.modelId = embedder.id;
      this.availability.next({ state: 'ready', model: { embedder, calibration } });
      this.log.info({ model: embedder.id }, 'embeddings ready');
      await firstValueFrom(this.availability.pipe(filter(({ state }) => state !== 'ready')));
    } finally {
      signal.removeEventListener('abort', onAbort);
      await close();
    }
  }

  private report(error: unknown): void {
    if (this.closing.signal.aborted) return;
    const problem =
      error instanceof Fault ? error.message : "The model failed. The server's log has the cause.";
    if (problem !== this.availability.value.problem) {
      this.log.warn({ error }, 'embeddings unavailable; recall goes by words and entities until they return');
    }
    this.availability.next({ state: 'unavailable', problem });
  }
}
