import { KnownAt, ValidAt } from '#memory';
import {
  afterCursor,
  Choice,
  defineQuery,
  Handles,
  isId,
  ObjectList,
  Page,
  PageArgs,
  Pager,
  Text,
  type Call,
} from '#verbs';
import { GRANT_STATUSES, heldAt, statusOf, type GrantFacts, type GrantStatus } from './grant.js';
import { demandAgentBelow, onlyVisible, selectGrants, withMemories, type VisibleGrant } from './queries.js';
import { GrantView, grantView } from './views.js';

const SIDES = { by_me: 'grantor_id', with_me: 'grantee_id' };

export class ListGrantsArgs extends PageArgs {
  @Choice(Object.keys(SIDES), { optional: true, about: 'Default: by_me.' }) direction?: keyof typeof SIDES;
  @Choice(GRANT_STATUSES, { optional: true, about: 'Default: all.' }) status?: GrantStatus;
  @Text({ optional: true, about: 'An agent of yours.' }) user_id?: string;
  @ValidAt() valid_at?: string;
  @KnownAt() known_at?: string;
}

export class GrantList extends Page {
  @ObjectList(GrantView) grants!: GrantView[];
}

export const ListGrants = defineQuery({
  name: 'list_grants',
  route: 'GET /v1/grants',
  title: 'List grants',
  description: 'Lists what you have shared, or what is shared with you and how to recall it.',
  authority: 'read',
  args: ListGrantsArgs,
  answer: GrantList,
  tool: {},
});

@Handles(ListGrants)
export class ListGrantsHandler {
  async execute({ scene, args }: Call<ListGrantsArgs>): Promise<GrantList> {
    const { sql, actor, now } = scene;
    const holderId = args.user_id ?? actor.id;
    if (holderId !== actor.id) await demandAgentBelow(scene, holderId);
    const pager = new Pager(args, [isId]);
    const side = SIDES[args.direction ?? 'by_me'];
    const validAt = args.valid_at ?? args.known_at;
    const isWanted = (grant: GrantFacts): boolean =>
      (!args.status || statusOf(grant, now) === args.status) &&
      (!validAt || heldAt(grant, validAt, args.known_at ?? now));
    const shownOf = (grants: GrantFacts[]): Promise<VisibleGrant[]> =>
      holderId === actor.id ? onlyVisible(scene, grants) : withMemories(sql, grants);
    const found = await pager.fetchFiltered(
      (afterId, limit) =>
        selectGrants(
          sql,
          afterCursor('grants', `${side} = $1`, '$2', 'g'),
          [holderId, afterId ?? null],
          String(limit),
        ),
      (grants) => shownOf(grants.filter(isWanted)),
    );
    const { rows, page } = pager.cut(found, ({ grant }) => [grant.id]);
    return { grants: rows.map((row) => grantView(row, scene)), ...page };
  }
}
