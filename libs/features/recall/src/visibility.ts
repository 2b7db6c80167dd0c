import { accessTo, type Ring, type ArticlesInReach, type Standing, type Viewer } from '#memory';
import { ELSEWHERE, HIDDEN, VisibilityMask, VISIBLE } from '#ranking';
import type { SlotTable } from './slot-table.js';

/** A viewer, with the arguments of a recall that widen or narrow what it finds. */
export interface RecallViewer extends Viewer {
  /** The rings to which the recall is limited. */
  rings?: Ring[];
  /** The articles whose passages can be found too. */
  articles?: ArticlesInReach;
  /** The results go to a model although nobody asked for them, so a text that holds a credential is hidden. */
  unasked?: boolean;
}

/** Judges access only. The caller checks validity, which is also what hides a forgotten or superseded memory. */
export function markOf(memory: Standing, viewer: RecallViewer): number {
  if (viewer.unasked && memory.sensitive) return HIDDEN;
  if (memory.passage_of) return viewer.articles?.has(memory.passage_of) ? VISIBLE : HIDDEN;
  const access = memory.status === 'erased' ? undefined : accessTo(memory, viewer);
  if (!access) return HIDDEN;
  const isWanted = (ring: Ring): boolean => viewer.rings?.includes(ring) ?? true;
  if (access.rings.some(isWanted)) return VISIBLE;
  return access.via === 'own' && isWanted(memory.scope) ? ELSEWHERE : HIDDEN;
}

/**
 * Which slots of a reader's index may be seen now. It is kept between recalls and judges only the slots that have
 * changed, because a full pass costs more than the search.
 */
export class CurrentMask extends VisibilityMask {
  private slotsSeen = 0;
  private changesSeen: number;
  private nowMs = -Infinity;
  /** Slots whose validity has yet to begin or end, and the earliest time at which one does. */
  private waitingSlots = new Set<number>();
  private nextBoundaryMs = Infinity;

  constructor(
    private readonly slots: SlotTable,
    private readonly markFor: (memory: Standing) => number,
  ) {
    super(slots.index);
    this.changesSeen = slots.changedSlots.length;
  }

  advanceTo(nowMs: number): this {
    const { ids, changedSlots } = this.slots;
    const verdicts = new Map<Standing, number>();
    this.nowMs = Math.max(this.nowMs, nowMs);
    if (this.nowMs >= this.nextBoundaryMs) {
      const due = this.waitingSlots;
      this.waitingSlots = new Set();
      this.nextBoundaryMs = Infinity;
      for (const slot of due) this.judge(slot, verdicts);
    }
    while (this.slotsSeen < ids.length) this.judge(this.slotsSeen++, verdicts);
    while (this.changesSeen < changedSlots.length) this.judge(changedSlots[this.changesSeen++], verdicts);
    return this;
  }

  private judge(slot: number, verdicts: Map<Standing, number>): void {
    const standing = this.slots.standings[slot];
    let mark = verdicts.get(standing);
    if (mark === undefined) verdicts.set(standing, (mark = this.markFor(standing)));
    if (mark !== HIDDEN && !this.holds(slot)) mark = HIDDEN;
    this.set(slot, mark);
  }

  private holds(slot: number): boolean {
    const from = this.slots.validFromMs[slot];
    const to = this.slots.validToMs[slot];
    const boundary = this.nowMs < from ? from : to;
    if (this.nowMs < boundary && boundary < Infinity) {
      this.waitingSlots.add(slot);
      this.nextBoundaryMs = Math.min(this.nextBoundaryMs, boundary);
    }
    return from <= this.nowMs && this.nowMs < to;
  }
}
