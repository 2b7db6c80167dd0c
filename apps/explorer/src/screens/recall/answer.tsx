import { Alert, Button, Group, Paper, Stack, Text } from '@mantine/core';
import { SearchX } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useProjectName } from '../../api/names.js';
import type { Situation } from '../../api/types.js';
import { MemorySummary } from '../../parts/memory-summary.js';
import { Empty } from '../../parts/screen.js';
import { WalkGraph } from './graph.js';
import type { Answer, Question, Result } from './question.js';
import classes from './recall.module.css';

interface ResultProps {
  result: Result;
  rank: number;
  isPointed: boolean;
  onPoint: (memoryId: string | undefined) => void;
}

function reasonsOf({ words, similarity, strength, path }: NonNullable<Result['why']>): string[] {
  const route = path.flatMap(({ name }) => name ?? []).join(' → ');
  const reasons = [
    words.length > 0 && `Matches ${words.map((word) => `“${word}”`).join(', ')}`,
    similarity !== undefined && `Similarity ${similarity.toFixed(2)}`,
    route && `Reached through ${route}`,
  ].filter((reason): reason is string => !!reason);
  const factor = strength.toFixed(2);
  return [
    ...(reasons.length > 0 ? reasons : ['Matches by an entity or by its context']),
    ...(factor === '1.00' ? [] : [`${strength > 1 ? 'Use' : 'Disuse'} ×${factor}`]),
  ];
}

function ResultRow({ result, rank, isPointed, onPoint }: ResultProps): ReactNode {
  const point = (): void => onPoint(result.memory_id);
  const leave = (): void => onPoint(undefined);
  return (
    <div
      role="listitem"
      className={classes.result}
      data-lit={isPointed || undefined}
      onMouseEnter={point}
      onMouseLeave={leave}
      onFocus={point}
      onBlur={leave}
    >
      <Stack gap={2} align="center">
        <span className={classes.rank}>{rank}</span>
        <Text size="xs" c="dimmed" title="Score, relative to the best result">
          {result.score.toFixed(2)}
        </Text>
      </Stack>
      <Stack gap={4} miw={0}>
        <MemorySummary memory={result} />
        {result.why && (
          <Text size="xs" c="dimmed" className="written">
            {reasonsOf(result.why).join(' · ')}
          </Text>
        )}
      </Stack>
    </div>
  );
}

interface ElsewhereProps {
  elsewhere: NonNullable<Answer['elsewhere']>;
  onGo: (situation: Situation) => void;
}

function Elsewhere({ elsewhere, onGo }: ElsewhereProps): ReactNode {
  const projectName = useProjectName();
  const describe = ({ active_project_id, context_id, task_id }: Situation): string =>
    [
      active_project_id && `project ${projectName(active_project_id)}`,
      context_id && `context ${context_id}`,
      task_id && `task ${task_id}`,
    ]
      .filter(Boolean)
      .join(', ');
  return (
    <Group gap="xs">
      <Text size="sm" c="dimmed">
        {elsewhere.count === 1 ? '1 memory of yours matches' : `${elsewhere.count} memories of yours match`}{' '}
        elsewhere.
      </Text>
      {elsewhere.declare.map(({ count, ...situation }) => (
        <Button key={JSON.stringify(situation)} maw="100%" onClick={() => onGo(situation)}>
          Ask in {describe(situation)} ({count})
        </Button>
      ))}
    </Group>
  );
}

interface AnswerProps {
  answer: Answer;
  onAmend: (change: Partial<Question>) => void;
}

export function AnswerView({ answer, onAmend }: AnswerProps): ReactNode {
  const [pointedId, setPointedId] = useState<string>();
  const { memories, elsewhere, notice } = answer;
  return (
    <Stack gap="xs">
      {notice && (
        <Alert color="yellow" p="xs" role="status" className="written">
          {notice}
        </Alert>
      )}
      {elsewhere && <Elsewhere elsewhere={elsewhere} onGo={(situation) => onAmend({ situation })} />}
      {memories.length === 0 ? (
        <Empty icon={SearchX} title="Nothing matches here">
          Try other words, name a project, context or task, or include articles.
        </Empty>
      ) : (
        <div className={classes.answer}>
          <Paper role="list" aria-label="Results" className={classes.results}>
            {memories.map((result, at) => (
              <ResultRow
                key={result.memory_id}
                result={result}
                rank={at + 1}
                isPointed={result.memory_id === pointedId}
                onPoint={setPointedId}
              />
            ))}
          </Paper>
          <WalkGraph
            answer={answer}
            pointedId={pointedId}
            onPoint={setPointedId}
            onFollow={(entity) => onAmend({ text: '', entity })}
          />
        </div>
      )}
    </Stack>
  );
}
