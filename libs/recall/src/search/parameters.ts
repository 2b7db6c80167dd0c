/** Every number that ranking depends on. */
export const PARAMETERS = {
  /** BM25's k1 and b. */
  saturation: 0.5,
  lengthPenalty: 0.25,
  /** Added to the count of memories, so that in a small store a word in all of them still counts. */
  imaginedMemories: 10,
  /** A long query keeps its rarest terms and entities. */
  maxClues: 32,
  /** How much a named entity adds to the words that spell it. */
  entityClue: 0.5,

  /** How many of the best word matches are scored again with their neighbours, subject and date. */
  candidates: 50,
  /** The share of a neighbour's score for a term that a memory can borrow. */
  fromQuestion: 1,
  fromPrevious: 0.6,
  fromNext: 0.45,
  fromTwoAway: 0.35,
  subjectBoost: 2.2,
  /** A memory from a day, month or year that the query names gains as from one more term, then is boosted. */
  periodClue: 1,
  periodBoost: 2,
  /** Importance 1 multiplies by this, and importance 0 divides by it. */
  importanceBoost: 1.5,

  /** A memory is relevant if it holds this share of the query's weight, or enough terms, or a named entity. */
  floorCoverage: 0.25,
  floorTerms: 2,
  /** Results that score below this share of the best are dropped. */
  floorScore: 0.01,

  /** A memory this close in meaning is relevant, whatever its words. */
  floorCloseness: 0.6,
  /** The weight of closeness in meaning, beside 1 for the best match by words. */
  meaningShare: 1,

  seeds: 30,
  seedSharpness: 6,
  entitySeed: 1,

  restart: 0.15,
  pushThreshold: 1e-3,
  rounds: 4,
  /** An entity in more memories than this leads only to those that are about it. */
  hubSize: 64,
  /** A word is a name wherever it occurs, once this share of the memories that hold it treat it as one. */
  nameShare: 0.25,
  rarity: 0.7,

  toOtherSubject: 30,
  toOwnSubject: 3,
  toMemoryAbout: 10,
  toUncovered: 30,

  /** The weight of the word score beside the walk's mass. */
  textShare: 0.03,
};
