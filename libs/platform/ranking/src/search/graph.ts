import { VISIBLE } from '../store/visibility-mask.js';
import { quantize, type Edges } from './page-rank.js';
import { PARAMETERS } from './parameters.js';
import { importanceFactor, type View } from './state.js';

/** Memories are numbered by slot and entities below zero. This maps an entity to its node, and back. */
export const entityNode = (entity: number): number => -1 - entity;

/**
 * Pieces of articles are many and name much. Counted in, they would turn the entity that links two memories into a hub,
 * so they count only for an entity that no memory names.
 */
interface Reach {
  /** Visible memories that hold the entity, counted no further than one past the size of a hub. */
  frequency: number;
  /** Those of them that are about it, counted the same way. */
  about: number;
  /** Whether the entity's word stands for it even where it is not written as a name. */
  isLearned: boolean;
  /** The pieces of articles that hold it and are not counted above. Together they draw the walk as one would. */
  aside: number;
  /** Whether it leads from one memory to another, and not just to pieces of articles. */
  linksMemories: boolean;
}

function edgesFrom(targets: number[], weights: number[], leak = 0): Edges {
  const total = weights.reduce((sum, weight) => sum + quantize(weight), quantize(leak));
  return { targets, chances: weights.map((weight) => weight / total) };
}

/** The visible memories and their entities, worked out only where the walk goes. */
export class MemoryGraph {
  private readonly reaches = new Map<number, Reach>();

  /** `appeal` says how much the walk prefers a memory to the others of the same entity. */
  constructor(
    private readonly view: View,
    private readonly appeal: (slot: number) => number,
  ) {}

  private get favoursSubjects(): boolean {
    return !this.view.without.has('subject');
  }

  edgesOf(node: number): Edges {
    return node >= 0 ? this.toEntities(node) : this.toMemories(entityNode(node));
  }

  private toEntities(slot: number): Edges {
    const { corpus } = this.view;
    const entities = new Set(corpus.entitiesOfSlot.get(slot));
    for (const term of corpus.termsOfSlot.get(slot)) {
      if (corpus.entities.ofTerm.lengthOf(term) === 0) continue;
      for (const entity of corpus.entities.ofTerm.get(term)) {
        if (this.reachOf(entity).isLearned) entities.add(entity);
      }
    }
    const shared = [...entities].filter((entity) => {
      const { frequency, aside } = this.reachOf(entity);
      return frequency + aside > 1;
    });
    const weights = shared.map((entity) => {
      const { frequency, about, aside, linksMemories } = this.reachOf(entity);
      if (!linksMemories && !corpus.isBroad[slot])
        return PARAMETERS.broadFactor / (frequency - 1 + aside) ** PARAMETERS.rarity;
      const isOwnSubject = corpus.subjects[slot] === entity;
      const toSubject = isOwnSubject ? PARAMETERS.toOwnSubject : PARAMETERS.toOtherSubject;
      const pull = about > 0 && this.favoursSubjects ? toSubject : 1;
      return pull / (frequency - 1 + (corpus.isBroad[slot] ? aside : 0)) ** PARAMETERS.rarity;
    });
    return edgesFrom(shared.map(entityNode), weights);
  }

  private toMemories(entity: number): Edges {
    const { corpus, sight } = this.view;
    const { frequency, about, isLearned, aside } = this.reachOf(entity);
    const isHub = frequency > PARAMETERS.hubSize;
    if (about > PARAMETERS.hubSize) return { targets: [], chances: [] };

    const lists = isHub ? [corpus.entities.slotsAbout.get(entity)] : [corpus.entities.slots.get(entity)];
    if (isLearned && !isHub) lists.push(corpus.slotsOfTerm.get(corpus.entities.terms[entity]));
    const slots = new Set<number>();
    for (const list of lists) for (const slot of list) if (sight.marks[slot] === VISIBLE) slots.add(slot);

    const isAside = (slot: number): boolean => aside > 0 && corpus.isBroad[slot];
    const targets = [...slots].filter((slot) => aside <= PARAMETERS.hubSize || !isAside(slot));
    const weights = targets.map((slot) => {
      const isAbout = corpus.subjects[slot] === entity && this.favoursSubjects;
      const pull = isAside(slot) ? 1 / aside : isAbout ? PARAMETERS.toMemoryAbout : 1;
      return pull * importanceFactor(corpus, slot) * this.appeal(slot);
    });
    return edgesFrom(targets, weights, isHub ? frequency - about : 0);
  }

  private reachOf(entity: number): Reach {
    const known = this.reaches.get(entity);
    if (known) return known;
    const { corpus } = this.view;
    const holders = this.countIn(corpus.entities.slots.get(entity));
    const kind = holders.specific > 0 ? 'specific' : 'broad';
    const count = (slots: Int32Array): number => this.countIn(slots)[kind];
    const named = holders[kind];
    const spellers = this.countIn(corpus.slotsOfTerm.get(corpus.entities.terms[entity]));
    const spelled = spellers[kind];
    const isLearned = named > 0 && spelled <= PARAMETERS.hubSize && named >= PARAMETERS.nameShare * spelled;
    const frequency = isLearned ? Math.max(named, spelled) : named;
    const reach = {
      frequency,
      linksMemories: kind === 'specific' && frequency > 1,
      about: count(corpus.entities.slotsAbout.get(entity)),
      isLearned,
      aside: kind === 'specific' ? Math.max(holders.broad, isLearned ? spellers.broad : 0) : 0,
    };
    this.reaches.set(entity, reach);
    return reach;
  }

  /** The visible slots of a sorted list. It stops at one specific memory more than makes a hub. */
  private countIn(slots: Int32Array): { specific: number; broad: number } {
    const { corpus, sight } = this.view;
    const most = PARAMETERS.hubSize + 1;
    let [specific, broad] = [0, 0];
    for (let at = 0, previous = -1; at < slots.length && specific < most; previous = slots[at++]) {
      if (slots[at] === previous || sight.marks[slots[at]] !== VISIBLE) continue;
      if (corpus.isBroad[slots[at]]) broad++;
      else specific++;
    }
    // How many broad ones came before it stopped depends on the order of loading, and must not matter.
    return { specific, broad: specific === most ? most : Math.min(broad, most) };
  }
}
