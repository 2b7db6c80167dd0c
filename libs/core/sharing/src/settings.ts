import {
  defineCommand,
  defineQuery,
  demand,
  Flag,
  Handles,
  NoArgs,
  WriteArgs,
  Writer,
  type Actor,
  type Call,
} from '#verbs';
import type { SharingSwitched } from './events.js';
import { isSharingOn } from './queries.js';

export class ServerSettings {
  @Flag({ about: 'Whether anything may cross between principals.' }) sharing!: boolean;
}

export const GetSettings = defineQuery({
  name: 'get_settings',
  route: 'GET /v1/settings',
  title: 'Read the settings',
  description: 'Says whether sharing is on.',
  authority: 'read',
  args: NoArgs,
  answer: ServerSettings,
});

@Handles(GetSettings)
export class GetSettingsHandler {
  async execute({ scene }: Call): Promise<ServerSettings> {
    return { sharing: await isSharingOn(scene.sql) };
  }
}

export class UpdateSettingsArgs extends WriteArgs {
  @Flag({ optional: true }) sharing?: boolean;
}

export const UpdateSettings = defineCommand({
  name: 'update_settings',
  route: 'PATCH /v1/settings',
  title: 'Change the settings',
  description: 'Switches sharing on or off. Off, grants lie inert and hand-offs wait; nothing is deleted.',
  authority: 'administer',
  args: UpdateSettingsArgs,
  answer: ServerSettings,
});

function switchSharing(actor: Actor, on: boolean, wasOn: boolean): SharingSwitched[] {
  if (on === wasOn) return [];
  if (on) demand(actor, 'share');
  return [{ type: 'sharing.switched', subject: 'settings', owner: actor.id, data: { on } }];
}

@Handles(UpdateSettings)
export class UpdateSettingsHandler {
  constructor(private readonly writer: Writer) {}

  async execute(call: Call<UpdateSettingsArgs>): Promise<ServerSettings> {
    const { result } = await this.writer.write(call, async ({ sql, actor }) => {
      const wasOn = await isSharingOn(sql);
      const sharing = call.args.sharing ?? wasOn;
      return { events: switchSharing(actor, sharing, wasOn), result: { sharing } };
    });
    return result;
  }
}
