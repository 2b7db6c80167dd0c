import { partition, sum, uniq } from 'es-toolkit';
import { withinPins } from '#identity';
import { invalidArgument } from '#kernel';
import { LENT_BY_WIDE_GRANT, ownMemories, Situations, type Grant, type MemoryFacts } from '#memory';
import { isAccepted, routesIn, type Route } from '#projects';
import {
  defineCommand,
  Handles,
  Text,
  TextList,
  Time,
  Whole,
  WriteArgs,
  Writer,
  type Call,
  type Scene,
} from '#verbs';
import { share } from './decisions.js';
import { demandGrant, demandPrincipal, demandSharingOn, selectGrants, type VisibleGrant } from './queries.js';
import { GrantView, grantView } from './views.js';

interface Extent {
  memory_count: number;
  repositories: string[];
  unaccepted_repositories?: string[];
}

const repositoriesOf = (routes: Route[]): string[] => uniq(routes.map(({ repository }) => repository)).sort();

/** What a grant of a project or a context takes in, for its grantor. */
async function extentOf(scene: Scene, grant: Grant): Promise<Extent> {
  const counts = await ownMemories(scene).query<{ project_id?: string; count: number }>(
    `SELECT project_id, count(*) FROM own_memories m
     WHERE ${grant.project_id ? 'project_id' : 'context_id'} = $1 AND ${LENT_BY_WIDE_GRANT}
       AND (valid_to IS NULL OR valid_to > $2) AND ${withinPins('$3')}
     GROUP BY project_id`,
    [grant.project_id ?? grant.context_id, scene.now, grant.within_project_ids ?? null],
  );
  const projectIds = grant.project_id
    ? [grant.project_id]
    : counts.flatMap(({ project_id }) => project_id ?? []);
  const [accepted, others] = partition(await routesIn(scene.sql, grant.grantor_id, projectIds), isAccepted);
  return {
    memory_count: sum(counts.map(({ count }) => count)),
    repositories: repositoriesOf(accepted),
    unaccepted_repositories: others.length > 0 ? repositoriesOf(others) : undefined,
  };
}

export class ShareMemoryArgs extends WriteArgs {
  @Text({ about: 'From list_grantees, or an email address.' }) grantee!: string;
  @Text({ optional: true, about: 'Share this one memory.' }) memory_id?: string;
  @Text({ optional: true, about: 'Or all yours in this context, now and later.' })
  context_id?: string;
  @Text({ optional: true, about: 'Or all yours in this project, now and later.' })
  project_id?: string;
  @Text({ optional: true, about: 'Only while they declare this project.' }) bound_project_id?: string;
  @Text({ optional: true, about: 'Only while they declare this context.' }) bound_context_id?: string;
  @Time({ optional: true, about: 'ISO 8601.' }) expires_at?: string;
}

export class Shared extends GrantView {
  @Whole({ optional: true, about: 'For a project or a context: how many memories it covers now.' })
  memory_count?: number;
  @TextList({ optional: true, about: 'What you write in these repositories can fall under it.' })
  repositories?: string[];
  @TextList({ optional: true, about: 'The same goes for these, once you accept them.' })
  unaccepted_repositories?: string[];
  @Text({ optional: true }) notice?: string;
}

export const ShareMemory = defineCommand({
  name: 'share_memory',
  route: 'POST /v1/grants',
  title: 'Share memories',
  description:
    'Lets one peer read one memory of yours, or those of a context or project. ' +
    'Task notes never cross, and sensitive ones only singly. Tell the peer to declare recall_with.',
  authority: 'share',
  args: ShareMemoryArgs,
  answer: Shared,
  tool: { idempotent: true },
});

function noticeFor({ grant, memory }: VisibleGrant): string | undefined {
  const differs = (
    bound: string | undefined,
    ring: MemoryFacts['scope'],
    anchor: string | undefined,
  ): boolean => bound !== undefined && memory?.scope === ring && anchor !== bound;
  if (
    differs(grant.bound_project_id, 'project', memory?.project_id) ||
    differs(grant.bound_context_id, 'context', memory?.context_id)
  ) {
    return "The grant is bound to one place and the memory's ring to another, so it shows only if a pool joins them. Change one of the two.";
  }
  return grant.memory_id ? undefined : 'Each memory also needs the anchor of its own ring to be declared.';
}

@Handles(ShareMemory)
export class ShareMemoryHandler {
  constructor(
    private readonly writer: Writer,
    private readonly situations: Situations,
  ) {}

  async execute(call: Call<ShareMemoryArgs>): Promise<Shared> {
    const { args } = call;
    if ([args.memory_id, args.context_id, args.project_id].filter(Boolean).length !== 1) {
      throw invalidArgument(
        'Pass exactly one of memory_id, context_id and project_id. To limit where it applies, use bound_project_id or bound_context_id.',
      );
    }
    const { result: id } = await this.writer.write(call, async (scene) => {
      const { sql, actor, now } = scene;
      await demandSharingOn(sql);
      const [memory] = await ownMemories(scene).demandFacts(args.memory_id ? [args.memory_id] : []);
      for (const projectId of [args.project_id, args.bound_project_id])
        await this.situations.resolve(scene, { projectId });
      const grantee = await demandPrincipal(sql, args.grantee);
      const earlier = await selectGrants(
        sql,
        `grantor_id = $1 AND grantee_id = $2 AND (memory_id = $3 OR $3::text IS NULL AND memory_id IS NULL)`,
        [actor.id, grantee.id, args.memory_id ?? null],
      );
      const grant = share(actor, args, { grantee, memory, earlier }, now);
      return typeof grant === 'string'
        ? { events: [], result: grant }
        : { events: [grant], result: grant.subject };
    });
    const found = await demandGrant(call.scene, id);
    const extent = found.grant.memory_id ? undefined : await extentOf(call.scene, found.grant);
    return { ...grantView(found, call.scene), ...extent, notice: noticeFor(found) };
  }
}
