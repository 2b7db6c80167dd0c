import { Text } from '@mantine/core';
import type { AnswerOf } from 'engram/client';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useRead, useWrite } from '../../api/hooks.js';
import { FormDialog } from '../../parts/dialog.js';
import { ErasurePreview } from '../../parts/erasure.js';
import { Loaded } from '../../parts/loaded.js';
import { dropDraft } from './draft.js';
import type { Article } from './types.js';

function erasedLine({ article_copies, copies, still_in }: AnswerOf<'erase_article'>): string {
  const left = article_copies.length + copies.length + still_in.length;
  return left ? `Erased. Copies that stay elsewhere: ${left}.` : 'Erased.';
}

export function EraseDialog({ article, onClose }: { article: Article; onClose: () => void }): ReactNode {
  const { article_id, title } = article;
  const [, navigate] = useLocation();
  const write = useWrite('erase_article', {
    showsError: true,
    done: erasedLine,
    onSuccess() {
      onClose();
      dropDraft(article);
      navigate('/articles', { replace: true });
    },
  });
  const plan = useRead(
    'erase_article',
    { article_id, dry_run: true },
    { enabled: write.isIdle || write.isError },
  );
  return (
    <FormDialog
      title="Erase it for good?"
      action="Erase"
      danger
      disabled={!plan.data}
      write={write}
      onSubmit={() => write.mutate({ article_id })}
      onClose={onClose}
    >
      <Text size="sm" className="written">
        This destroys every revision of “{title}” for all its readers, and the memories that it left. It
        cannot be undone.
      </Text>
      <Loaded query={plan}>{(data) => <ErasurePreview plan={data} />}</Loaded>
    </FormDialog>
  );
}
