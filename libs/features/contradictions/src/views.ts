import { Memory, type Presenter } from '#memory';
import { Choice, Nested, Text, Time, type Call } from '#verbs';
import { BASES, REVIEWS, TIERS, type Basis, type Review, type Tier } from './events.js';
import { STATUSES, type Contradiction, type Status } from './queries.js';

export class ContradictionView {
  @Text() contradiction_id!: string;
  @Choice(STATUSES) status!: Status;
  @Choice(TIERS) tier!: Tier;
  @Choice(REVIEWS, { optional: true, about: "The reviewer model's verdict." }) review?: Review;
  @Choice(BASES, { optional: true, about: 'On what the older was retired without your review.' })
  basis?: Basis;
  @Time() recorded_at!: string;
  @Nested(Memory, { about: 'The older statement, or after keep_older the newer.' }) retiring!: Memory;
  @Nested(Memory, { about: 'The other.' }) keeping!: Memory;
}

/** A recorded read of both sides. */
export async function showContradictions(
  call: Call,
  presenter: Presenter,
  contradictions: Contradiction[],
): Promise<ContradictionView[]> {
  if (contradictions.length === 0) return [];
  const ids = new Set(contradictions.flatMap(({ retiring_id, keeping_id }) => [retiring_id, keeping_id]));
  const shown = await presenter.showOwn(call, [...ids]);
  const byId = new Map(shown.map((memory) => [memory.memory_id, memory]));
  return contradictions.flatMap(
    ({ id, status, tier, review, basis, recorded_at, retiring_id, keeping_id }) => {
      const [retiring, keeping] = [byId.get(retiring_id), byId.get(keeping_id)];
      return retiring && keeping
        ? { contradiction_id: id, status, tier, review, basis, recorded_at, retiring, keeping }
        : [];
    },
  );
}
