import { unitVector } from './packing.js';

/** Each question with its answer, in other words. No two pairs share a topic. */
const PAIRS = [
  ['How do visitors get into the building?', 'Guests sign in at reception and are handed a badge.'],
  ['Why was the app so slow to start?', 'Launch took nine seconds because every font loaded up front.'],
  ['What pet does she have?', 'Ingrid adopted a grey kitten from the shelter last spring.'],
  ['When is the rent due?', 'The landlord expects payment on the first of each month.'],
  ['Which instrument is he learning?', 'Kofi has been taking cello lessons since the autumn.'],
  ['How are passwords protected?', 'Login credentials are salted and hashed before they are stored.'],
  ['What caused the flooding?', 'The river burst its banks after a week of heavy rain.'],
  ['Who won the match?', 'The home side beat the champions by two goals to one.'],
  ['What medicine do I take for headaches?', 'The doctor prescribed ibuprofen to ease my migraines.'],
  ['How do we get to the airport?', 'A shuttle train leaves for the terminal every ten minutes.'],
  ['What grows in the garden?', 'We planted tomatoes and beans along the back fence.'],
  ['Which languages is the manual translated into?', 'The handbook also comes in Polish and Korean.'],
  ['Why did the printer stop working?', 'A paper jam and an empty toner cartridge put it out of order.'],
  ['What is the novel about?', 'The book follows a lighthouse keeper who searches for his brother.'],
];

export const CALIBRATION_TEXTS: { queries: readonly string[]; passages: readonly string[] } = {
  queries: PAIRS.map(([query]) => query),
  passages: PAIRS.map(([, passage]) => passage),
};

/** The cosines that a model typically gives a question and a passage. */
export interface Calibration {
  unrelated: number;
  related: number;
}

/** A model that cannot tell answers from the rest must not have its noise stretched into evidence. */
const LEAST_DEVIATIONS = 4;
const LEAST_SHARE_OF_RANGE = 0.35;
const LEAST_GAP = 0.01;

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Takes the vectors of `CALIBRATION_TEXTS`, in their order. */
export function calibrate(queryVectors: Float32Array[], passageVectors: Float32Array[]): Calibration {
  const isComplete = [queryVectors, passageVectors].every(
    (vectors) =>
      vectors.length === PAIRS.length && vectors.every(({ length }) => length === queryVectors[0].length),
  );
  if (!isComplete) throw new RangeError('Give one vector for each calibration text, all of one length.');
  const passages = passageVectors.map(unitVector);
  const cosines = queryVectors
    .map(unitVector)
    .map((query) =>
      passages.map((passage) => query.reduce((sum, value, at) => sum + value * passage[at], 0)),
    );
  const mismatched = cosines.flatMap((row, own) => row.toSpliced(own, 1));
  const unrelated = mean(mismatched);
  const gap = Math.max(
    mean(cosines.map((row, own) => row[own])) - unrelated,
    LEAST_DEVIATIONS * Math.sqrt(mean(mismatched.map((cosine) => (cosine - unrelated) ** 2))),
    LEAST_SHARE_OF_RANGE * (1 - unrelated),
    LEAST_GAP,
  );
  return { unrelated, related: unrelated + gap };
}

/** A cosine on a scale that all models share: 0 for a typical unrelated text, 1 for a typical answer. */
export const closenessOf = (cosine: number, { unrelated, related }: Calibration): number =>
  Math.max(0, (cosine - unrelated) / (related - unrelated));
