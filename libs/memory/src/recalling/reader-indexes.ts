import { Injectable } from '@nestjs/common';
import { Settings } from '#settings';
import type { Scene } from '#verbs';
import { MergeCache } from '../entities/merges.js';
import { Embeddings } from '../meaning/embeddings.js';
import { ReaderIndex } from './reader-index.js';

const EMPTY_INDEX_BYTES = 64 * 1024;

/** Indexes are loaded on first use. Over the budget the least recently used go, but never the one in use. */
@Injectable()
export class ReaderIndexes {
  private readonly byRecency = new Map<string, { index: ReaderIndex; bytes: number }>();
  private totalBytes = 0;

  constructor(
    private readonly settings: Settings,
    private readonly merges: MergeCache,
    private readonly embeddings: Embeddings,
  ) {}

  async of(scene: Scene): Promise<ReaderIndex> {
    const readerId = scene.actor.id;
    const merges = await this.merges.of(scene);
    const model = this.embeddings.modelId;
    const kept = this.byRecency.get(readerId)?.index;
    const isUsable = kept?.options.merges === merges && kept.options.model === model;
    const index = isUsable ? kept : new ReaderIndex({ merges, model, without: this.settings.recallWithout });
    this.keep(readerId, index);
    await index.catchUp(scene);
    this.keep(readerId, index);
    for (const id of this.byRecency.keys()) {
      if (id === readerId || this.totalBytes <= this.settings.indexMemoryMb * 2 ** 20) break;
      this.drop(id);
    }
    return index;
  }

  private keep(readerId: string, index: ReaderIndex): void {
    this.drop(readerId);
    const bytes = EMPTY_INDEX_BYTES + index.approximateBytes;
    this.byRecency.set(readerId, { index, bytes });
    this.totalBytes += bytes;
  }

  private drop(readerId: string): void {
    this.totalBytes -= this.byRecency.get(readerId)?.bytes ?? 0;
    this.byRecency.delete(readerId);
  }
}
