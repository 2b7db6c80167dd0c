import { Injectable } from '@nestjs/common';
import { UsageRecorder } from '#usage';
import type { Call } from '#verbs';
import { MergeCache } from './entities/merges.js';
import { ContradictionSource } from './contradictions.js';
import { GrantSource } from './grants.js';
import type { StoredMemory } from './memory.js';
import { passageView, PassageSource, type Shelf } from './passages.js';
import { audienceOf, type Rescoped } from './placing/audience.js';
import { loadMemories } from './queries.js';
import { memoryView, type Memory } from './views.js';
import { isOwn } from './visibility.js';

/** Turns memories that the caller has been found to see into answers. */
@Injectable()
export class Presenter {
  constructor(
    private readonly merges: MergeCache,
    private readonly usage: UsageRecorder,
    private readonly grants: GrantSource,
    private readonly contradictions: ContradictionSource,
    private readonly passages: PassageSource,
  ) {}

  /** For an answer that only echoes what the caller sent, or that records its own read. */
  async unrecorded({ scene }: Call, memories: StoredMemory[]): Promise<Memory[]> {
    const merges = await this.merges.of(scene);
    const own = memories.filter((memory) => isOwn(scene.actor, memory));
    const flags = await this.contradictions.flagsOn(scene, own);
    return memories.map((memory) => ({
      ...memoryView(memory, scene.actor, merges),
      ...flags.get(memory.id),
    }));
  }

  /** Those of the ids that name a passage of an article on the shelf. The caller records the read. */
  async passagesAmong({ scene }: Call, ids: string[], shelf: Shelf | undefined): Promise<Memory[]> {
    if (!shelf?.size) return [];
    const merges = await this.merges.of(scene);
    return (await this.passages.withIds(scene.sql, ids)).flatMap(
      (each) => passageView(each, shelf, merges) ?? [],
    );
  }

  show(call: Call, memories: StoredMemory[]): Promise<Memory[]> {
    this.usage.recordOpened(
      call,
      memories.map(({ id }) => id),
    );
    return this.unrecorded(call, memories);
  }

  async showWithAudience(call: Call, ids: string[], revision: number): Promise<Rescoped[]> {
    const memories = await loadMemories(call.scene.sql, ids, revision);
    const { live } = await this.grants.by(call.scene);
    return (await this.show(call, memories)).map((view, at) => ({
      ...view,
      audience: audienceOf(memories[at], live),
    }));
  }

  /** As they stood when a write had taken effect. */
  async showAt(call: Call, ids: string[], revision: number): Promise<Memory[]> {
    const memories = await loadMemories(call.scene.sql, ids, revision);
    // A repeated call can name memories that another token has since placed beyond this one's pins.
    return this.show(
      call,
      memories.filter((memory) => isOwn(call.scene.actor, memory)),
    );
  }
}
