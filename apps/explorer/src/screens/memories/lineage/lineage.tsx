import { Button, List, Paper, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { Section } from '../../../parts/screen.js';
import { Drawing } from './drawing.js';
import { labellerFor, type Labeller } from './labels.js';
import { edgesOf, momentsOf, type Moment, type Version } from './moments.js';

const LATEST_MOMENTS = 12;

function inWords({ knownFrom, change, spells }: Moment, label: Labeller): string {
  const time = (at: string): string => label(at).join(', ');
  const held = spells.map(
    ({ version, from, to }) => `v${version} holds from ${time(from)} ${to ? `until ${time(to)}` : 'on'}`,
  );
  return `${time(knownFrom)}: ${change}. Engram believes that ${held.join('; ') || 'no version holds at any time'}.`;
}

export function Lineage({ versions }: { versions: Version[] }): ReactNode {
  const [showsWords, words] = useDisclosure();
  const [showsAll, all] = useDisclosure();
  const every = momentsOf(versions);
  const moments = showsAll ? every : every.slice(-LATEST_MOMENTS);
  const label = labellerFor([...edgesOf(moments), ...moments.map(({ knownFrom }) => knownFrom)]);
  return (
    <Section
      title="Lineage"
      about="Each row is what Engram believed from that moment on, and the last is what it believes now. Times are in order, not to scale."
      actions={
        <>
          {moments.length < every.length && (
            <Button onClick={all.open}>Show all {every.length} changes</Button>
          )}
          <Button onClick={words.toggle}>{showsWords ? 'Show as a drawing' : 'Show as text'}</Button>
        </>
      }
    >
      <Paper p="md">
        {showsWords ? (
          <List spacing={4}>
            {moments.map((moment) => (
              <List.Item key={moment.knownFrom}>
                <Text span size="sm">
                  {inWords(moment, label)}
                </Text>
              </List.Item>
            ))}
          </List>
        ) : (
          <Drawing moments={moments} label={label} />
        )}
      </Paper>
    </Section>
  );
}
