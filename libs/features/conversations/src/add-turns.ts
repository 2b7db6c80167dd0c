import {
  contentHash,
  Memory,
  ownMemories,
  prepareFeatures,
  Presenter,
  remember,
  Situations,
  Twins,
  type Anchors,
  type MemoryRemembered,
  type MemoryText,
} from '#memory';
import {
  defineCommand,
  Flag,
  Handles,
  Nested,
  Notice,
  ObjectList,
  Whole,
  Writer,
  type Call,
  type Scene,
} from '#verbs';
import { ConversationArgs } from './conversation-args.js';
import { conversationDistilled, freshTurns } from './distilled-turns.js';
import { Distiller } from './distilling/distiller.js';
import { importanceOf, type Finding } from './distilling/finding.js';
import { notStored } from './known.js';
import { demandReadableTimes, saidAt, Turns, type Turn } from './turns.js';

export class AddTurnsArgs extends ConversationArgs {
  @Turns() turns!: Turn[];
  @Flag({
    optional: true,
    about: "Keep nothing from the assistant's turns, which may retell what it recalled.",
  })
  user_only?: boolean;
  @Flag({ optional: true, about: 'Store nothing, and show what would be stored.' }) dry_run?: boolean;
}

export class LeftOut {
  @Whole({ about: 'The number of turns from which a credential was left out.' }) credentials!: number;
}

export class TurnsAdded {
  @ObjectList(Memory, { about: 'The working memories that were made, or would be.' }) memories!: Memory[];
  @Nested(LeftOut) left_out!: LeftOut;
  @Notice() notice?: string;
}

export const AddTurns = defineCommand({
  name: 'add_turns',
  route: 'POST /v1/conversations/{context_id}/turns',
  title: 'Remember a conversation',
  description:
    'Distils up to 500 turns into working memories in their context. The turns themselves are not stored, ' +
    'and feeding them again adds nothing.',
  authority: 'write',
  args: AddTurnsArgs,
  answer: TurnsAdded,
});

type Draft = Finding & { text: MemoryText };

async function workingMemories(scene: Scene, drafts: Draft[], anchors: Anchors): Promise<MemoryRemembered[]> {
  const { actor, now } = scene;
  const articles = await ownMemories(scene).query(
    `SELECT 1 FROM own_memories
     WHERE context_id = $1 AND project_id IS NOT DISTINCT FROM $2 AND article_id IS NOT NULL AND status = 'current' LIMIT 1`,
    [anchors.context_id, anchors.project_id ?? null],
  );
  const twins = new Twins([], now);
  return (await notStored(scene, drafts, anchors))
    .map((draft) => {
      const statement = {
        text: draft.text,
        content_hash: contentHash(draft.content),
        importance: importanceOf(draft, articles.length > 0),
        valid_from: saidAt(draft.turn, now),
      };
      return remember(actor, { ...statement, owner_scope: 'context', tier: 'working' }, anchors, twins, now);
    })
    .filter((event) => event.type === 'memory.remembered');
}

@Handles(AddTurns)
export class AddTurnsHandler {
  constructor(
    private readonly writer: Writer,
    private readonly situations: Situations,
    private readonly distiller: Distiller,
    private readonly presenter: Presenter,
  ) {}

  async execute(call: Call<AddTurnsArgs>): Promise<TurnsAdded> {
    const { scene, args } = call;
    demandReadableTimes(args.turns);
    const declared = await this.situations.anchorsFor(scene, call).anchorsOf(args);
    const turns = await freshTurns(scene, args.turns, declared, 'memories');
    const { findings, credentials } = await this.distiller.distil(scene, turns, { userOnly: args.user_only });
    const drafts = findings.map((finding): Draft => {
      const { content, turn } = finding;
      const entities = turn.name && turn.role === 'user' ? [turn.name] : undefined;
      return { ...finding, text: { content, entities, source_agent: args.source_agent } };
    });
    await prepareFeatures(drafts.map(({ text }) => text));
    return args.dry_run
      ? { memories: await this.preview(call, drafts, declared), left_out: { credentials } }
      : this.store(call, turns, drafts, credentials);
  }

  private async preview(call: Call, drafts: Draft[], anchors: Anchors): Promise<Memory[]> {
    const own = ownMemories(call.scene);
    const events = await workingMemories(call.scene, drafts, anchors);
    return this.presenter.unrecorded(
      call,
      events.map((event) => own.madeBy(event)),
    );
  }

  private async store(
    call: Call<AddTurnsArgs>,
    turns: Turn[],
    drafts: Draft[],
    credentials: number,
  ): Promise<TurnsAdded> {
    const { result, revision } = await this.writer.write(call, async (scene) => {
      const resolver = this.situations.anchorsFor(scene, call);
      const anchors = await resolver.anchorsOf(call.args);
      // A retry can overtake the call that it repeats.
      const isOvertaken = (await freshTurns(scene, turns, anchors, 'memories')).length === 0;
      const made = isOvertaken ? [] : await workingMemories(scene, drafts, anchors);
      const ids = made.map(({ subject }) => subject);
      const record = conversationDistilled(scene.actor.id, turns, anchors, 'memories', ids);
      return {
        events: made.length > 0 ? [...resolver.prerequisites, ...made, record] : [],
        result: { ids, credentials },
      };
    });
    return {
      memories: await this.presenter.showOwn(call, result.ids, revision),
      left_out: { credentials: result.credentials },
    };
  }
}
