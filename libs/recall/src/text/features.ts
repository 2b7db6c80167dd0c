import { hash } from 'node:crypto';

export interface Entity {
  id: string;
  name: string;
}

export interface Mention extends Entity {
  /** The search term that spells this name, which finds it where it was written in lower case. */
  term: string;
}

export interface Features {
  /** With repeats. */
  terms: string[];
  /** The first is the subject: what the memory is about. */
  mentions: Mention[];
  asksQuestion: boolean;
}

export const entityIdOf = (key: string): string => `ent_${hash('sha256', key).slice(0, 14)}`;

/** Lines: a flag, the terms, then one for each mention. No word holds white space or a control character. */
export const encodeFeatures = ({ terms, mentions, asksQuestion }: Features): string =>
  [
    asksQuestion ? '?' : '.',
    terms.join(' '),
    ...mentions.map(({ id, term, name }) => `${id}\t${term}\t${name}`),
  ].join('\n');

export function decodeFeatures(features: string): Features {
  const [flag, terms, ...mentions] = features.split('\n');
  if ((flag !== '?' && flag !== '.') || terms === undefined) {
    throw new Error('These features did not come from analyze(). Analyze the memory again.');
  }
  return {
    terms: terms === '' ? [] : terms.split(' '),
    mentions: mentions.map((line) => {
      const [id, term, name] = line.split('\t');
      return { id, term, name };
    }),
    asksQuestion: flag === '?',
  };
}
