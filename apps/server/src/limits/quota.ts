import { once } from 'es-toolkit';
import { LimitReached, type Limit } from './limit-reached.js';

interface Bound {
  max: number;
  limit: Limit;
}

/** An amount that is lent out, of which one holder gets only a share. It never queues: it lends or refuses. */
export class Quota {
  used = 0;
  private readonly byHolder = new Map<string, number>();

  constructor(
    private readonly inAll: Bound,
    private readonly forEach: Bound,
  ) {}

  /** Returns a function that gives the amount back. Calling it again does nothing. */
  take(holder: string, amount = 1): () => void {
    if ((this.byHolder.get(holder) ?? 0) + amount > this.forEach.max)
      throw new LimitReached(this.forEach.limit);
    if (this.used + amount > this.inAll.max) throw new LimitReached(this.inAll.limit);
    this.add(holder, amount);
    return once(() => this.add(holder, -amount));
  }

  private add(holder: string, amount: number): void {
    const held = (this.byHolder.get(holder) ?? 0) + amount;
    if (held > 0) this.byHolder.set(holder, held);
    else this.byHolder.delete(holder);
    this.used += amount;
  }
}
