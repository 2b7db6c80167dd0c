import type { Revising } from './wish.js';

export interface Candidate {
  articleId: string;
  title: string;
  /** How it comes to be in question. `saved` means earlier in this conversation. */
  tie: 'attached' | 'saved' | 'readable' | 'public';
}

export interface Target {
  articleId?: string;
  notice?: string;
}

const CURE = 'Attach just that one, or give its title in quotes or its id.';

const spaced = (text: string): string =>
  ` ${
    text
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join(' ') ?? text
  } `;

export const isArticleId = (name?: string): name is string => /^art_[0-9a-z]+$/.test(name ?? '');

/** The one article that the user means. Only what they brought into the conversation answers to part of its title. */
export function targetOf({ name, isVague }: Revising, candidates: Candidate[]): Target {
  if (isArticleId(name)) return { articleId: name };
  const tied = (...ties: Candidate['tie'][]): Candidate[] =>
    candidates.filter(({ tie }) => ties.includes(tie));
  const near = tied('attached', 'saved');
  const byName = (wanted: string): Candidate[][] => {
    const titled = (among: Candidate[]): Candidate[] => among.filter(({ title }) => spaced(title) === wanted);
    if (isVague) return [titled(near)];
    const partly = near.filter(({ title }) => spaced(title).includes(wanted));
    return [titled(near), titled(tied('readable')), partly, titled(tied('public'))];
  };
  const choices = name === undefined ? [tied('attached'), tied('saved')] : byName(spaced(name));
  const found = choices.find((each) => each.length > 0) ?? [];
  if (found.length === 1) return { articleId: found[0].articleId };
  if (found.length > 1)
    return { notice: `Nothing was revised, since that could mean ${found.length} articles. ${CURE}` };
  return isVague
    ? {}
    : { notice: `Nothing was revised, since it is not clear which article you mean. ${CURE}` };
}
