import { Badge, Button, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Row } from '../../parts/rows.js';
import { Time } from '../../parts/time.js';
import { counted, inWords } from '../../parts/words.js';
import { EventBody } from './event-body.js';
import type { Moment } from './moments.js';

const COLORS = { write: undefined, read: 'gray', gap: 'yellow' };

function Headline({ moment, title }: { moment: Moment; title: string }): ReactNode {
  return (
    <Group gap={6}>
      <Badge color={COLORS[moment.kind]}>{moment.kind}</Badge>
      <Text fw={600} size="sm">
        {title}
      </Text>
      <Text c="dimmed" size="sm">
        <Time at={moment.at} />
      </Text>
    </Group>
  );
}

export function MomentRow({
  moment,
  onQuarantine,
}: {
  moment: Moment;
  onQuarantine?: () => void;
}): ReactNode {
  if (moment.kind === 'gap')
    return (
      <Row>
        <Headline moment={moment} title="Reads may be missing" />
        <Text c="dimmed" size="sm">
          The server did not stop cleanly. The record resumes at <Time at={moment.gap.to} />. No write was
          lost.
        </Text>
      </Row>
    );
  if (moment.kind === 'read') {
    const { read } = moment;
    return (
      <Row>
        <Headline
          moment={moment}
          title={`${inWords(read.verb)}: ${counted(read.memory_ids.length, 'memory', 'memories')}`}
        />
        <EventBody text={read} record={read} />
      </Row>
    );
  }
  return (
    <Row actions={onQuarantine && <Button onClick={onQuarantine}>Quarantine from here</Button>}>
      <Headline moment={moment} title={inWords(moment.write.type)} />
      <EventBody text={moment.write.text as object | undefined} record={moment.write} />
    </Row>
  );
}
