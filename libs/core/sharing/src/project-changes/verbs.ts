import { answerChange, type Answer } from '#projects';
import {
  Choice,
  defineCommand,
  defineQuery,
  Handles,
  isId,
  Notice,
  ObjectList,
  Page,
  PageArgs,
  Pager,
  Text,
  WriteArgs,
  Writer,
  type Call,
} from '#verbs';
import { changesFor, demandChange, memoriesSinceAccepting } from './queries.js';
import { CHANGE_STATUSES, ProjectChange } from './views.js';
import { leftBehindNotice } from './wording.js';

export class ListProjectChangesArgs extends PageArgs {
  @Choice(CHANGE_STATUSES, { optional: true, about: 'Default: all.' }) status?: ProjectChange['status'];
}

export class ProjectChangeList extends Page {
  @ObjectList(ProjectChange) changes!: ProjectChange[];
}

export const ListProjectChanges = defineQuery({
  name: 'list_project_changes',
  route: 'GET /v1/project-changes',
  title: 'List changes to projects',
  description:
    'Lists the repositories and pools by which others would widen who sees what you write, each with your answer, ' +
    "oldest first. An owner token lists your agents' too.",
  authority: 'read_account',
  args: ListProjectChangesArgs,
  answer: ProjectChangeList,
});

const keyOf = (change: ProjectChange): [number, string] => [Date.parse(change.recorded_at), change.change_id];

@Handles(ListProjectChanges)
export class ListProjectChangesHandler {
  async execute({ scene, args }: Call<ListProjectChangesArgs>): Promise<ProjectChangeList> {
    const pager = new Pager(args, [Number.isInteger, isId]);
    const wanted = (await changesFor(scene)).filter(({ status }) => status === (args.status ?? status));
    const { rows, page } = pager.cut(pager.sortedAfter(wanted, keyOf, ['asc', 'asc']), keyOf);
    return { changes: rows, ...page };
  }
}

export class AnswerChangeArgs extends WriteArgs {
  @Text() change_id!: string;
}

export class AnsweredChange {
  @Text() change_id!: string;
  @Choice(['accepted', 'declined']) status!: Answer;
  @Notice() notice?: string;
}

async function answer(writer: Writer, call: Call<AnswerChangeArgs>, status: Answer): Promise<AnsweredChange> {
  const { change_id } = call.args;
  await writer.record(call, async (scene) =>
    answerChange(scene.actor, await demandChange(scene, change_id), status),
  );
  return { change_id, status };
}

export const AcceptProjectChange = defineCommand({
  name: 'accept_project_change',
  route: 'POST /v1/project-changes/{change_id}/accept',
  title: 'Accept a change to a project',
  description:
    "Lets a repository take your later writes to somebody's project, or a pool widen your grants. What you wrote before stays where it is.",
  authority: 'write_account',
  args: AnswerChangeArgs,
  answer: AnsweredChange,
});

@Handles(AcceptProjectChange)
export class AcceptProjectChangeHandler {
  constructor(private readonly writer: Writer) {}

  execute(call: Call<AnswerChangeArgs>): Promise<AnsweredChange> {
    return answer(this.writer, call, 'accepted');
  }
}

export const DeclineProjectChange = defineCommand({
  name: 'decline_project_change',
  route: 'POST /v1/project-changes/{change_id}/decline',
  title: 'Decline a change to a project',
  description:
    "Keeps a change from taking effect for you, or takes back an acceptance. Writing with the project's id no longer accepts it.",
  authority: 'write_account',
  args: AnswerChangeArgs,
  answer: AnsweredChange,
});

@Handles(DeclineProjectChange)
export class DeclineProjectChangeHandler {
  constructor(private readonly writer: Writer) {}

  async execute(call: Call<AnswerChangeArgs>): Promise<AnsweredChange> {
    const declined = await answer(this.writer, call, 'declined');
    const memoryIds = await memoriesSinceAccepting(call.scene, declined.change_id);
    return { ...declined, notice: memoryIds && leftBehindNotice(memoryIds) };
  }
}
