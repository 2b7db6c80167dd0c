import { Argument, type Command } from 'commander';
import { connect } from '../connection.js';
import { clientCommand, RINGS, type ClientOptions, type Ring } from '../options.js';
import { presentWritten, print } from '../output.js';
import { recallHint, situationFrom, withSituation, type SituationOptions } from '../situation.js';

async function run(memoryId: string, ring: Ring, options: ClientOptions & SituationOptions): Promise<void> {
  const client = await connect(options);
  const memory = await client.call('rescope_memory', {
    memory_id: memoryId,
    owner_scope: ring,
    ...(await situationFrom(options)),
  });
  await presentWritten(options, memory, () => {
    print(`${memory.memory_id} is in the ${memory.scope} ring.`);
    for (const { user_id, grant_id, recall_with } of memory.audience)
      print(`${user_id} can recall it ${recallHint(recall_with)}, by ${grant_id}`);
  });
}

export function rescope(program: Command): void {
  withSituation(clientCommand(program, 'rescope'))
    .description('move a memory to another ring, and show who can then see it')
    .argument('<memory-id>')
    .addArgument(new Argument('<ring>', 'the new ring').choices(RINGS))
    .action(run);
}
