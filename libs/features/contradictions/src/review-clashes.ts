import { idsOf } from '#kernel';
import { GrantSource, lineagesOf, ownMemories, type LoadedMemory, type Visible } from '#memory';
import {
  Choice,
  defineCommand,
  demand,
  Handles,
  TextList,
  Whole,
  WriteArgs,
  Writer,
  type Call,
  type Scene,
} from '#verbs';
import { reviewClashes, type Casualty } from './clashes.js';
import { lastHeldBeliefs, RETIRED_ON_A_CLASH, selectOwn, type Contradiction } from './queries.js';
import { WriteHistory } from './write-history.js';

const PAIRS_A_CALL = 200;

export class ReviewClashesArgs extends WriteArgs {
  @Choice(['restore', 'approve'], { about: 'approve leaves them retired.' })
  decision!: 'restore' | 'approve';
}

export class ClashesReviewed {
  @TextList({ about: 'Ids of the memories that hold again.' }) restored!: string[];
  @TextList({ about: 'Ids of those that stay retired. revert_memory still restores each.' })
  left_retired!: string[];
  @Whole({ about: 'Call again until it is 0.' }) remaining!: number;
}

export const ReviewClashes = defineCommand({
  name: 'review_clashes',
  route: 'POST /v1/contradictions/review-clashes',
  title: 'Restore what was retired on a clash',
  description:
    `Decides up to ${PAIRS_A_CALL} of the memories that an earlier release retired only because a newer one differed. ` +
    'list_contradictions shows them, with status retired and basis clash.',
  authority: 'write',
  args: ReviewClashesArgs,
  answer: ClashesReviewed,
});

async function casualtiesOf(
  scene: Scene,
  history: WriteHistory,
  contradictions: Contradiction[],
): Promise<Casualty[]> {
  const { sql } = scene;
  const ids = contradictions.map(({ retiring_id }) => retiring_id);
  const sides = await ownMemories(scene).withIds([
    ...ids,
    ...contradictions.map(({ keeping_id }) => keeping_id),
  ]);
  const byId = new Map(sides.map((memory) => [memory.id, memory]));
  const beliefs = await lastHeldBeliefs(sql, ids);
  const versions = await lineagesOf(sql, ids);
  const suspects = await history.quarantinedAmong(sql, ids);
  return contradictions.map((contradiction) => {
    const older = byId.get(contradiction.retiring_id) as Visible<LoadedMemory>;
    return {
      contradiction,
      older,
      newer: byId.get(contradiction.keeping_id) as Visible<LoadedMemory>,
      lastHeld: beliefs.get(older.id) ?? older,
      otherVersions: versions.filter(
        ({ id, lineage_id }) => lineage_id === older.lineage_id && id !== older.id,
      ),
      isQuarantined: suspects.has(older.id),
    };
  });
}

@Handles(ReviewClashes)
export class ReviewClashesHandler {
  constructor(
    private readonly writer: Writer,
    private readonly grants: GrantSource,
    private readonly history: WriteHistory,
  ) {}

  async execute(call: Call<ReviewClashesArgs>): Promise<ClashesReviewed> {
    const { result } = await this.writer.write(call, async (scene) => {
      const waiting = await selectOwn(scene, RETIRED_ON_A_CLASH);
      const casualties = await casualtiesOf(scene, this.history, waiting.slice(0, PAIRS_A_CALL));
      const twins = await ownMemories(scene).twinsOf(casualties.map(({ older }) => older));
      const { events, restored, leftRetired } = reviewClashes(
        casualties,
        call.args.decision === 'restore',
        twins,
      );
      const { standing } = await this.grants.by(scene);
      if (restored.some((memory) => standing.covering(memory).length > 0)) demand(scene.actor, 'share');
      const remaining = waiting.length - casualties.length;
      return {
        events,
        result: { restored: idsOf(restored), left_retired: leftRetired, remaining },
      };
    });
    return result;
  }
}
