import { Option, type Command } from 'commander';
import type { AnswerOf } from '#client';
import { connect } from '../connection.js';
import { clientCommand, numeric, repeated, RINGS, type ClientOptions, type Ring } from '../options.js';
import { note, present, print } from '../output.js';
import { situationFlags, situationFrom, withSituation, type SituationOptions } from '../situation.js';

interface RecallOptions extends ClientOptions, SituationOptions {
  ring?: Ring[];
  limit?: number;
  maxTokens?: number;
  explain?: boolean;
  reinforce: boolean;
  full?: boolean;
}

const MAX_LINES_A_MEMORY = 12;

function describeWhy({
  words,
  similarity,
  path,
}: NonNullable<AnswerOf<'recall'>['memories'][number]['why']>): string {
  const reasons = [
    words.length > 0 && `words: ${words.join(', ')}`,
    similarity !== undefined && `similarity: ${similarity.toFixed(2)}`,
    path.length > 1 && `path: ${path.map((node) => node.name ?? node.memory_id).join(' > ')}`,
  ];
  return `(${reasons.filter(Boolean).join('; ')})`;
}

async function run(words: string[], options: RecallOptions): Promise<void> {
  const client = await connect(options);
  const answer = await client.call('recall', {
    query: words.join(' ') || undefined,
    rings: options.ring,
    limit: options.limit,
    max_tokens: options.maxTokens,
    explain: options.explain,
    reinforce: options.reinforce,
    ...(await situationFrom(options)),
  });

  await present(options, answer, async () => {
    const { table } = await import('../table.js');
    const { memories, elsewhere, truncated } = answer;
    if (memories.length === 0) print('No memories found.');
    else {
      print(
        table(memories, [
          {
            head: 'Memory',
            cell: ({ title, content, why }) =>
              [title, content, why && describeWhy(why)].filter(Boolean).join('\n'),
            wraps: { maxLines: options.full ? Infinity : MAX_LINES_A_MEMORY },
          },
          { head: 'Ring', cell: ({ scope }) => scope },
          { head: 'Score', cell: ({ score }) => score.toFixed(2) },
          {
            head: 'Id, recorded',
            cell: (memory) => `${memory.memory_id}\n${memory.recorded_at.slice(0, 10)}`,
          },
        ]),
      );
    }
    if (truncated) note('The answer was cut short. Ask a narrower question, or raise --max-tokens.');
    if (elsewhere) {
      const ways = elsewhere.declare.map((situation) => `  ${situationFlags(situation)}`);
      note([`${elsewhere.count} more in another situation. Ask again with:`, ...ways].join('\n'));
    }
  });
}

export function recall(program: Command): void {
  withSituation(clientCommand(program, 'recall'))
    .description('find the memories that answer a question')
    .argument('[query...]', 'the question, in plain words')
    .addOption(
      new Option('--ring <ring>', `only this ring (${RINGS.join(', ')}); repeatable`).argParser(repeated),
    )
    .option('--limit <count>', 'the most memories to give', numeric)
    .option('--max-tokens <count>', 'leave out memories that do not fit this budget', numeric)
    .option('--explain', 'show what led to each memory')
    .option('--no-reinforce', 'do not count this as a use of the memories')
    .option('--full', 'show long memories whole')
    .action(run);
}
