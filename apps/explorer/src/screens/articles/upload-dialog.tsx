import { FileInput, Text, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useWrite } from '../../api/hooks.js';
import { FormDialog } from '../../parts/dialog.js';
import { paths } from '../../shell/paths.js';
import type { ArticleSummary } from './types.js';

/** The server's limit, checked here so that a huge file is never read into the page. */
const MAX_MIB = 14;

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    if (file.size > MAX_MIB * 2 ** 20)
      throw new Error(`This file is over ${MAX_MIB} MiB. Split it, or upload only its text.`);
    if (file.size === 0) throw new Error('This file is empty. Choose another.');
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).split(',')[1]);
    reader.onerror = () => reject(new Error('This file could not be read. Choose it again.'));
    reader.readAsDataURL(file);
  });
}

export function UploadDialog({
  replaces,
  onClose,
}: {
  replaces?: ArticleSummary;
  onClose: () => void;
}): ReactNode {
  const [, navigate] = useLocation();
  const [file, setFile] = useState<File | null>(null);
  const [title, setTitle] = useInputState(replaces?.title ?? '');
  const [revises] = useState(replaces?.article_id);
  const upload = useWrite('upload_document', {
    showsError: true,
    done: ({ duplicate, notice = 'Check how it was read.' }) =>
      duplicate ? 'You already had this text.' : `Uploaded. ${notice}`,
    onSuccess: ({ article_id }) => {
      onClose();
      navigate(paths.article(article_id));
    },
  });
  const send = useMutation({
    mutationFn: async (chosen: File) =>
      upload.mutateAsync({
        filename: chosen.name,
        data: await base64Of(chosen),
        title: title.trim() || undefined,
        revises,
      }),
  });
  return (
    <FormDialog
      title={replaces ? 'Upload the next revision' : 'Upload a document'}
      action="Upload"
      disabled={!file}
      write={send}
      onSubmit={() => file && send.mutate(file)}
      onClose={onClose}
    >
      <FileInput
        data-autofocus
        label="Document"
        description={`Markdown, text, HTML or PDF, up to ${MAX_MIB} MiB`}
        placeholder="Choose a file"
        accept=".md,.markdown,.txt,.text,.html,.htm,.pdf"
        value={file}
        onChange={setFile}
      />
      <TextInput label="Title" placeholder="The document’s own" value={title} onChange={setTitle} />
      <Text c="dimmed" size="sm">
        Its text is kept, and the file is not.{' '}
        {replaces ? 'Whoever reads this article gets the new text at once.' : 'Only you will read it.'}
      </Text>
    </FormDialog>
  );
}
