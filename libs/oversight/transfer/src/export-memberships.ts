import { demandJoined, loadDetails, ProjectDetails, seatsOf } from '#projects';
import { Choice, defineQuery, Handles, isId, ObjectList, Page, PageArgs, Pager, type Call } from '#verbs';

export class ExportedMembership extends ProjectDetails {
  @Choice(['engram.membership/1']) type!: 'engram.membership/1';
}

export class MembershipPage extends Page {
  @ObjectList(ExportedMembership) memberships!: ExportedMembership[];
}

export const ExportMemberships = defineQuery({
  name: 'export_memberships',
  route: 'GET /v1/export/memberships',
  title: 'Export my memberships',
  description:
    'Pages through the projects that you own, with their members, and those that you belong to, with your rights.',
  authority: 'read',
  args: PageArgs,
  answer: MembershipPage,
});

@Handles(ExportMemberships)
export class ExportMembershipsHandler {
  async execute({ scene, args }: Call<PageArgs>): Promise<MembershipPage> {
    const pager = new Pager(args, [isId]);
    const ids = [...(await seatsOf(scene)).keys()].filter((id) => id > (pager.after?.[0] ?? '')).sort();
    const { rows, page } = pager.cut(ids, (id) => [id]);
    const memberships: ExportedMembership[] = [];
    for (const id of rows) {
      const details = await loadDetails(scene.sql, await demandJoined(scene, id));
      const members = details.members.filter(({ user_id }) =>
        [user_id, details.owner_user_id].includes(scene.actor.id),
      );
      memberships.push({ type: 'engram.membership/1', ...details, members });
    }
    return { memberships, ...page };
  }
}
