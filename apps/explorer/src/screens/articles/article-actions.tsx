import { Button } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { PenLine } from 'lucide-react';
import type { ReactNode } from 'react';
import { DANGER } from '../../parts/confirm.js';
import { useMay } from '../../session/may.js';
import { hasDraft } from './draft.js';
import { EraseDialog } from './erase-dialog.js';
import type { Article } from './types.js';
import { UploadDialog } from './upload-dialog.js';

export function ArticleActions({ article, onEdit }: { article: Article; onEdit: () => void }): ReactNode {
  const may = useMay();
  const [isErasing, erasing] = useDisclosure();
  const [isUploading, upload] = useDisclosure();
  const { via, can_revise, declared_in } = article;
  const editing = can_revise ? 'Edit' : 'Propose a revision';
  return (
    <>
      {via === 'own' && (
        <Button variant="default" flex="none" c={DANGER} onClick={erasing.open}>
          Erase
        </Button>
      )}
      {can_revise && (
        <Button variant="default" onClick={upload.open}>
          Upload a revision
        </Button>
      )}
      {(can_revise || (may.share && via === 'shared' && declared_in)) && (
        <Button leftSection={<PenLine />} onClick={onEdit}>
          {hasDraft(article) ? 'Go on with your draft' : editing}
        </Button>
      )}
      {isErasing && <EraseDialog article={article} onClose={erasing.close} />}
      {isUploading && <UploadDialog replaces={article} onClose={upload.close} />}
    </>
  );
}
