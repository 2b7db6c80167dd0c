import { differenceBy, uniq } from 'es-toolkit';
import { idsOf } from '#kernel';
import { mergesOf } from '#memory';
import { itemTextsOf } from '#review';
import type { Scene } from '#verbs';
import type { ArticleTexts } from './article-texts.js';
import { judgeOtherVersions, type Findings } from './decision.js';
import { versionsOf, withDerived, type Version } from './reach.js';
import { Secret, type Written } from './secret.js';
import { heldOutside, Survey } from './survey.js';
import { indexedMarksOf, marksOfAll, Telltales } from './telltales.js';
import type { Holder } from './views.js';

/** What the caller asked to erase. */
export interface Target {
  /** Memories of the caller's. All their versions go. */
  memoryIds: string[];
  /** The article that they come from, if that is being erased. */
  article?: { id: string; passages: Written[]; proposalIds: string[] };
}

/**
 * The memories that an erasure considers. `around` has all that could go, and `others` are the copies' other versions.
 */
interface Suspects {
  named: Version[];
  copies: { id: string }[];
  others: Version[];
  around: Version[];
}

type Verdict = Pick<Findings, 'memories' | 'telltales' | 'holders'>;

const without = <Item extends { id: string }>(items: Item[], left: { id: string }[]): Item[] =>
  differenceBy(items, left, ({ id }) => id);

/**
 * Finds all that one erasure has to take. That reads every memory of the caller's, so it is done before the lock is
 * taken. Asked again under the lock, it repeats the slow part only if a write in between has added to the suspects.
 */
export class Inquest {
  private surveyed?: { key: string; survey: Survey };
  private judged?: { key: string; verdict: Verdict };

  constructor(private readonly articles: ArticleTexts) {}

  async findings(scene: Scene, target: Target): Promise<Findings> {
    const { memoryIds, article } = target;
    const passages = article?.passages ?? [];
    const named = await versionsOf(scene, memoryIds);
    const survey = await this.survey(scene, [...named, ...passages]);
    // Another article keeps its text when this one is erased, and so keeps its imprints.
    const copies = survey.copies.filter(
      ({ article_id }) => !article || (article_id ?? article.id) === article.id,
    );
    const others = without(await versionsOf(scene, idsOf(copies)), [...named, ...copies]);
    const around = await withDerived(scene, [...named, ...copies, ...others]);

    const key = idsOf([...around, ...passages]).join();
    if (this.judged?.key !== key)
      this.judged = {
        key,
        verdict: await this.judge(scene, target, survey, { named, copies, others, around }),
      };
    const { verdict } = this.judged;
    return {
      ...verdict,
      items: await itemTextsOf(scene, idsOf(verdict.memories)),
      merges: await mergesOf(scene.sql, [scene.actor.id]),
      remarks: await this.articles.remarksOf(scene),
      proposalIds: article?.proposalIds ?? [],
    };
  }

  private async survey(scene: Scene, texts: Written[]): Promise<Survey> {
    const key = idsOf(texts).join();
    if (this.surveyed?.key !== key) this.surveyed = { key, survey: new Survey(new Secret(texts)) };
    await this.surveyed.survey.catchUp(scene);
    return this.surveyed.survey;
  }

  private async judge(
    scene: Scene,
    { article }: Target,
    survey: Survey,
    suspects: Suspects,
  ): Promise<Verdict> {
    const { named, copies, others, around } = suspects;
    const passages = article?.passages ?? [];
    const held = await heldOutside(scene, idsOf(around), await marksOfAll([...around, ...passages]));
    const { going, doubtful } = judgeOtherVersions(others, [...named, ...passages], held);
    const memories = await withDerived(scene, [...named, ...copies, ...going]);
    const spared = without(around, memories).flatMap(({ features }) => indexedMarksOf(features));

    const holding = [...survey.holderIds.map((id) => ({ id })), ...doubtful];
    // An imprint skips the code between its paragraphs, so a search for its text could miss that article.
    const sourceIds = memories.flatMap(({ article_id }) => article_id ?? []);
    const articleIds = await this.articles.articlesWith(
      scene,
      (text) => survey.secret.mayBeIn(text),
      sourceIds,
    );
    return {
      memories,
      telltales: new Telltales([...memories, ...passages], new Set([...held, ...spared])),
      holders: [
        ...uniq(idsOf(without(holding, memories))).map((id): Holder => ({ kind: 'memory', id })),
        ...articleIds.filter((id) => id !== article?.id).map((id): Holder => ({ kind: 'article', id })),
      ],
    };
  }
}
