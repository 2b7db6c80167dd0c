import { Button, Stack, Typography } from '@mantine/core';
import { Component, memo, useMemo, useRef, useState, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { PartPicker } from './part-picker.js';
import { partsOf } from './parts.js';
import classes from './prose.module.css';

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
function Markdown({ children }: { children: string }): ReactNode {
  return (
    <Typography className="markdown">
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
        {children}
      </ReactMarkdown>
    </Typography>
  );
}

/** Markdown that is nested thousands deep overflows the renderer's stack, and its owner must still get to mend it. */
class MarkdownOrPlain extends Component<{ text: string }, { failed: boolean }> {
  state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  render(): ReactNode {
    const { text } = this.props;
    return this.state.failed ? <div className="written">{text}</div> : <Markdown>{text}</Markdown>;
  }
}

/** Renders one part at a time, so that the length of the text does not matter. */
export const LongMarkdown = memo(function LongMarkdown({ children }: { children: string }): ReactNode {
  const parts = useMemo(() => partsOf(children), [children]);
  const [chosen, choose] = useState(0);
  const top = useRef<HTMLDivElement>(null);
  const index = Math.min(chosen, parts.length - 1);
  const { text, fence } = parts[index];

  function readOn(): void {
    choose(index + 1);
    top.current?.scrollIntoView();
  }

  return (
    <Stack ref={top} gap="sm" className={classes.prose}>
      <PartPicker count={parts.length} index={index} onChange={choose} />
      <MarkdownOrPlain key={index} text={fence ? `${fence}\n${text}` : text} />
      {index < parts.length - 1 && <Button onClick={readOn}>Read on</Button>}
    </Stack>
  );
});
