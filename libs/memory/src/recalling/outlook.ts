import { ELSEWHERE, HIDDEN, VISIBLE, type Sight } from '#recall';
import type { Standing } from '../memory.js';
import type { Ring } from '../rings.js';
import { accessTo, type Viewer } from '../visibility.js';
import type { Catalogue } from './catalogue.js';

export interface Viewpoint extends Viewer {
  /** The rings to which the recall is limited. */
  rings?: Ring[];
}

export function markOf(memory: Standing, viewpoint: Viewpoint): number {
  const access = memory.status === 'current' ? accessTo(memory, viewpoint) : undefined;
  if (!access) return HIDDEN;
  const isWanted = (ring: Ring): boolean => viewpoint.rings?.includes(ring) ?? true;
  if (access.rings.some(isWanted)) return VISIBLE;
  return access.via === 'own' && isWanted(memory.scope) ? ELSEWHERE : HIDDEN;
}

/** A catalogue as seen from one viewpoint. It is kept between recalls, and redoes only what has changed. */
export class Outlook implements Sight {
  marks = new Uint8Array(0);
  visibleCount = 0;
  elsewhereCount = 0;
  visibleLength = 0;
  private slotsSeen = 0;
  private changesSeen: number;
  private nowMs = -Infinity;
  /** Slots whose validity has yet to begin or end, and the earliest time at which one does. */
  private waitingSlots = new Set<number>();
  private nextBoundaryMs = Infinity;

  constructor(
    private readonly catalogue: Catalogue,
    private readonly markFor: (memory: Standing) => number,
  ) {
    this.changesSeen = catalogue.changedSlots.length;
  }

  advanceTo(nowMs: number): this {
    const { ids, changedSlots } = this.catalogue;
    const verdicts = new Map<Standing, number>();
    this.nowMs = Math.max(this.nowMs, nowMs);
    if (this.marks.length < ids.length) {
      const grown = new Uint8Array(Math.ceil(ids.length * 1.25));
      grown.set(this.marks);
      this.marks = grown;
    }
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
    this.count(slot, -1);
    this.marks[slot] = mark;
    this.count(slot, 1);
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

  private count(slot: number, sign: number): void {
    if (this.marks[slot] === ELSEWHERE) this.elsewhereCount += sign;
    if (this.marks[slot] !== VISIBLE) return;
    this.visibleCount += sign;
    this.visibleLength += sign * this.catalogue.index.lengthOf(slot);
  }
}
