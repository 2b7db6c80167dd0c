import { Typography } from '@mantine/core';
import type { ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';

const link = (href: string | undefined, text: ReactNode): ReactNode =>
  href ? (
    <a href={href} target="_blank" rel="noreferrer">
      {text}
    </a>
  ) : (
    text
  );

const COMPONENTS: Components = {
  h1: 'h2',
  a: ({ href, children }) => link(href, children),
  // An image becomes a link: loading it would tell its host who reads this, and could leak recalled text.
  img: ({ src, alt }) => link(src, `[image: ${alt || src}]`),
  input: ({ checked }) => (
    <input type="checkbox" checked={checked} disabled aria-label={checked ? 'Done' : 'To do'} />
  ),
};

/** HTML in the text is shown as text. */
export function Markdown({ children }: { children: string }): ReactNode {
  return (
    <Typography className="markdown">
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
        {children}
      </ReactMarkdown>
    </Typography>
  );
}
