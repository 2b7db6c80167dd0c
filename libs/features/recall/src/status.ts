import { Database } from '#database';
import { EMBEDDING_STATES, Embeddings, type Availability } from '#embeddings';
import { VERSION } from '#kernel';
import { ContradictionSource, countWaiting, PassageSource } from '#memory';
import { Choice, defineQuery, Handles, NoArgs, Text, Whole, type Call } from '#verbs';

export class ServerStatus {
  @Text() version!: string;
  @Choice(['embedded', 'postgres']) database!: Database['kind'];
  @Whole({ optional: true, about: "The ledger's last revision. For administrators only." }) revision?: number;
  @Choice(EMBEDDING_STATES) embeddings!: Availability['state'];
  @Text({ optional: true }) embeddings_model?: string;
  @Text({ optional: true, about: 'Why they are unavailable, and the cure.' }) embeddings_problem?: string;
  @Whole({ about: 'Your memories and passages that still have background work to do.' }) pending!: number;
}

export const GetStatus = defineQuery({
  name: 'get_status',
  route: 'GET /v1/status',
  title: 'Server status',
  description: 'Says what the server runs on, and how much of your background work is left.',
  authority: 'read',
  args: NoArgs,
  answer: ServerStatus,
});

@Handles(GetStatus)
export class GetStatusHandler {
  constructor(
    private readonly database: Database,
    private readonly embeddings: Embeddings,
    private readonly contradictions: ContradictionSource,
    private readonly passages: PassageSource,
  ) {}

  async execute({ scene }: Call): Promise<ServerStatus> {
    const { sql, actor, revision } = scene;
    const { availability, modelId } = this.embeddings;
    const { state, problem } = availability.value;
    const unembedded = state === 'off' ? 0 : await countWaiting(sql, actor, modelId);
    const passages = state === 'off' ? 0 : await this.passages.countUnembedded(scene, modelId);
    return {
      version: VERSION,
      database: this.database.kind,
      revision: actor.roles.includes('admin') ? revision : undefined,
      embeddings: state,
      embeddings_model: modelId,
      embeddings_problem: problem,
      // Embedding and checking both take memories in order, so the longer backlog includes the shorter.
      pending: Math.max(unembedded, await this.contradictions.countUnchecked(scene)) + passages,
    };
  }
}
