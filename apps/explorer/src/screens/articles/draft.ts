import { useState } from 'react';
import { partsOf } from '../../parts/markdown/parts.js';
import type { Article } from './types.js';

export interface Draft {
  /** The revision that it started from. */
  base?: Article;
  title: string;
  /** Edited one at a time, since a text area of megabytes lags at every key. */
  parts: string[];
  /** The writer's own article that carries a proposal, kept so that a second try makes no second one. */
  carrierId?: string;
}

interface Drafting {
  draft: Draft;
  isChanged: boolean;
  change: (changes: Partial<Draft>) => void;
  drop: () => void;
}

/** Unsaved drafts, by lineage. They are in memory, so that they outlast a link and nothing stays in the browser. */
const unsaved = new Map<string | undefined, Draft>();

addEventListener('beforeunload', (event) => {
  if (unsaved.size > 0) event.preventDefault();
});

export const hasDraft = ({ lineage_id }: Article): boolean => unsaved.has(lineage_id);

export const dropDraft = ({ lineage_id }: Article): void => void unsaved.delete(lineage_id);

export function useDraft(base?: Article): Drafting {
  const key = base?.lineage_id;
  const [draft, setDraft] = useState<Draft>(
    () =>
      unsaved.get(key) ?? {
        base,
        title: base?.title ?? '',
        parts: partsOf(base?.content ?? '').map(({ text }) => text),
      },
  );
  return {
    draft,
    isChanged: unsaved.has(key),
    change(changes) {
      const changed = { ...(unsaved.get(key) ?? draft), ...changes };
      unsaved.set(key, changed);
      setDraft(changed);
    },
    drop: () => void unsaved.delete(key),
  };
}
