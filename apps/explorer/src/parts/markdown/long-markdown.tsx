import { ActionIcon, Button, Group, NativeSelect, Stack, Typography } from '@mantine/core';
import { range } from 'es-toolkit';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { Component, memo, useMemo, useRef, useState, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { partsOf } from './parts.js';
import classes from './prose.module.css';

interface PartPickerProps {
  count: number;
  index: number;
  onChange: (index: number) => void;
}

export function PartPicker({ count, index, onChange }: PartPickerProps): ReactNode {
  if (count < 2) return null;
  const step = (label: string, to: number, icon: ReactNode): ReactNode => (
    <ActionIcon
      variant="default"
      aria-label={label}
      disabled={to < 0 || to >= count}
      onClick={() => onChange(to)}
    >
      {icon}
    </ActionIcon>
  );
  return (
    <Group gap={6}>
      {step('Previous part', index - 1, <ChevronLeft />)}
      <NativeSelect
        size="xs"
        aria-label="Part"
        value={index}
        data={range(count).map((each) => ({ value: `${each}`, label: `Part ${each + 1} of ${count}` }))}
        onChange={({ target }) => onChange(Number(target.value))}
      />
      {step('Next part', index + 1, <ChevronRight />)}
    </Group>
  );
}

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
