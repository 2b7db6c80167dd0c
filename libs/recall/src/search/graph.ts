import { countMarked } from '../store/lists.js';
import { VISIBLE } from '../store/sight.js';
import { quantize, type Edges } from './page-rank.js';
import { PARAMETERS } from './parameters.js';
import { importanceFactor, type View } from './view.js';

/** Memories are numbered by slot and entities below zero. This maps an entity to its node, and back. */
export const entityNode = (entity: number): number => -1 - entity;

interface Reach {
  /** Visible memories that hold the entity, counted no further than one past the size of a hub. */
  frequency: number;
  /** Those of them that are about it, counted the same way. */
  about: number;
  /** Whether the entity's word stands for it even where it is not written as a name. */
  isLearned: boolean;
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
    const shared = [...entities].filter((entity) => this.reachOf(entity).frequency > 1);
    const weights = shared.map((entity) => {
      const { frequency, about } = this.reachOf(entity);
      const isOwnSubject = corpus.subjects[slot] === entity;
      const toSubject = isOwnSubject ? PARAMETERS.toOwnSubject : PARAMETERS.toOtherSubject;
      const pull = about > 0 && this.favoursSubjects ? toSubject : 1;
      return pull / (frequency - 1) ** PARAMETERS.rarity;
    });
    return edgesFrom(shared.map(entityNode), weights);
  }

  private toMemories(entity: number): Edges {
    const { corpus, sight } = this.view;
    const { frequency, about, isLearned } = this.reachOf(entity);
    const isHub = frequency > PARAMETERS.hubSize;
    if (about > PARAMETERS.hubSize) return { targets: [], chances: [] };

    const lists = isHub ? [corpus.entities.slotsAbout.get(entity)] : [corpus.entities.slots.get(entity)];
    if (isLearned && !isHub) lists.push(corpus.slotsOfTerm.get(corpus.entities.terms[entity]));
    const slots = new Set<number>();
    for (const list of lists) for (const slot of list) if (sight.marks[slot] === VISIBLE) slots.add(slot);

    const targets = [...slots];
    const weights = targets.map(
      (slot) =>
        (corpus.subjects[slot] === entity && this.favoursSubjects ? PARAMETERS.toMemoryAbout : 1) *
        importanceFactor(corpus, slot) *
        this.appeal(slot),
    );
    return edgesFrom(targets, weights, isHub ? frequency - about : 0);
  }

  private reachOf(entity: number): Reach {
    const known = this.reaches.get(entity);
    if (known) return known;
    const { corpus, sight } = this.view;
    const count = (slots: Int32Array): number =>
      countMarked(slots, sight.marks, VISIBLE, PARAMETERS.hubSize + 1);
    const named = count(corpus.entities.slots.get(entity));
    const spelled = count(corpus.slotsOfTerm.get(corpus.entities.terms[entity]));
    const isLearned = named > 0 && spelled <= PARAMETERS.hubSize && named >= PARAMETERS.nameShare * spelled;
    const reach = {
      frequency: isLearned ? Math.max(named, spelled) : named,
      about: count(corpus.entities.slotsAbout.get(entity)),
      isLearned,
    };
    this.reaches.set(entity, reach);
    return reach;
  }
}
