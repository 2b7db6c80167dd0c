import { accessTo, type Ring, type Shelf, type Standing, type Viewer } from '#memory';
import { ELSEWHERE, HIDDEN, VISIBLE } from '#ranking';
import type { Catalogue } from './slot-table.js';
import { Marks } from './marks.js';

export interface Viewpoint extends Viewer {
  /** The rings to which the recall is limited. */
  rings?: Ring[];
  /** The articles whose passages are in sight too. */
  shelf?: Shelf;
  /** The results go to a model although nobody asked for them, so what holds a credential is out of sight. */
  unasked?: boolean;
}

/** Leaves validity to its caller. An own version that is retired as of a later time shows until then. */
export function markOf(memory: Standing, viewpoint: Viewpoint): number {
  if (viewpoint.unasked && memory.sensitive) return HIDDEN;
  if (memory.passage_of) return viewpoint.shelf?.has(memory.passage_of) ? VISIBLE : HIDDEN;
  const access = memory.status === 'erased' ? undefined : accessTo(memory, viewpoint);
  if (!access) return HIDDEN;
  const isWanted = (ring: Ring): boolean => viewpoint.rings?.includes(ring) ?? true;
  if (access.rings.some(isWanted)) return VISIBLE;
  return access.via === 'own' && isWanted(memory.scope) ? ELSEWHERE : HIDDEN;
}

/** A catalogue as seen from one viewpoint. It is kept between recalls, and redoes only what has changed. */
export class Outlook extends Marks {
  private slotsSeen = 0;
  private changesSeen: number;
  private nowMs = -Infinity;
  /** Slots whose validity has yet to begin or end, and the earliest time at which one does. */
  private waitingSlots = new Set<number>();
  private nextBoundaryMs = Infinity;

  constructor(
    catalogue: Catalogue,
    private readonly markFor: (memory: Standing) => number,
  ) {
    super(catalogue);
    this.changesSeen = catalogue.changedSlots.length;
  }

  advanceTo(nowMs: number): this {
    const { ids, changedSlots } = this.catalogue;
    const verdicts = new Map<Standing, number>();
    this.nowMs = Math.max(this.nowMs, nowMs);
    this.grow();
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
    const standing = this.catalogue.standings[slot];
    let mark = verdicts.get(standing);
    if (mark === undefined) verdicts.set(standing, (mark = this.markFor(standing)));
    if (mark !== HIDDEN && !this.holds(slot)) mark = HIDDEN;
    this.set(slot, mark);
  }

  private holds(slot: number): boolean {
    const from = this.catalogue.validFromMs[slot];
    const to = this.catalogue.validToMs[slot];
    const boundary = this.nowMs < from ? from : to;
    if (this.nowMs < boundary && boundary < Infinity) {
      this.waitingSlots.add(slot);
      this.nextBoundaryMs = Math.min(this.nextBoundaryMs, boundary);
    }
    return from <= this.nowMs && this.nowMs < to;
  }
}
