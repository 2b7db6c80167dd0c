import { Inject } from '@nestjs/common';
import { Handles, Writer, type Call, type Outcome, type Scene } from '#verbs';
import { ContradictionSource } from '../contradictions.js';
import { Presenter } from '../presenter.js';
import { Situations } from '../situations.js';
import { Replacer } from './replacing.js';
import { CITABLE_EVENTS, demandCitable, type CitableEvents } from './sources.js';
import { noteMade, present, statementsOf, store, type Made, type Stored } from './storing.js';
import { TwinScout } from './twin-scout.js';
import { Remember, type RememberArgs, type Remembered } from './verbs.js';

@Handles(Remember)
export class RememberHandler {
  private readonly scout = new TwinScout();

  constructor(
    private readonly writer: Writer,
    private readonly presenter: Presenter,
    private readonly situations: Situations,
    private readonly contradictions: ContradictionSource,
    @Inject(CITABLE_EVENTS) private readonly citable: CitableEvents,
  ) {}

  async execute(call: Call<RememberArgs>): Promise<Remembered> {
    await demandCitable(this.citable, call.scene, [call.args]);
    const [statement] = await statementsOf([call.args]);
    const made: Made = new Map();
    const decide = async (scene: Scene): Promise<Outcome<Stored>> => {
      const resolver = this.situations.anchorsFor(scene, call);
      const anchors = await resolver.anchorsOf(call.args);
      const twins = await this.scout.twinsOf(scene, statement);
      const replacer = await Replacer.for(scene, this.contradictions, [statement]);
      const { events, result } = store(scene, statement, anchors, twins, replacer);
      noteMade(made, events, scene);
      return { events: [...resolver.prerequisites, ...events], result };
    };
    // `touches` lets writes that cannot affect each other be decided together. Unless this one replaces memories, it
    // depends on others only through a twin, and through the project that a new repository gets.
    const { id } = call.scene.actor;
    const touches = [id + statement.content_hash, ...((call.args.repository ?? call.repository) ? [id] : [])];
    const { result, revision } = await this.scout.during(statement, () =>
      this.writer.write(call, decide, statement.replaces ? undefined : touches),
    );
    return (await present(this.presenter, call, { result: [result], revision }, made))[0];
  }
}
