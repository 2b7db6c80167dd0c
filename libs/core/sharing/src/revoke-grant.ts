import { defineCommand, Handles, Text, WriteArgs, Writer, type Call } from '#verbs';
import { revoke } from './decisions.js';
import { demandOverseenGrant } from './queries.js';
import { GrantView, grantView } from './views.js';

export class RevokeGrantArgs extends WriteArgs {
  @Text() grant_id!: string;
}

export const RevokeGrant = defineCommand({
  name: 'revoke_grant',
  route: 'POST /v1/grants/{grant_id}/revoke',
  title: 'End a grant',
  description: 'Ends a grant at once. Either side may, or its owner. Nothing is deleted.',
  authority: 'write',
  args: RevokeGrantArgs,
  answer: GrantView,
  tool: { destructive: true, idempotent: true },
});

@Handles(RevokeGrant)
export class RevokeGrantHandler {
  constructor(private readonly writer: Writer) {}

  async execute(call: Call<RevokeGrantArgs>): Promise<GrantView> {
    const { grant_id: id } = call.args;
    await this.writer.record(call, async (scene) => revoke((await demandOverseenGrant(scene, id)).grant));
    return grantView(await demandOverseenGrant(call.scene, id), call.scene);
  }
}
