import { defineCommand, Handles, Text, Time, WriteArgs, Writer, type Call, type SessionStart } from '#verbs';
import { Acceptance, signInAccepts } from '../invitations/acceptance.js';
import { overseenPrincipal, overseenToken } from '../queries.js';
import { hashSecret, newNonce, sessionSecret } from '../secrets.js';
import { demandControl, revokeToken } from '../tokens/decisions.js';
import { Minter } from '../tokens/minter.js';
import { claim, LINK_LIFETIME_MS, pathOfLink, signInIssued } from './decisions.js';

export class CreateSignInArgs extends WriteArgs {
  @Text({ optional: true, about: 'An agent of yours, to act as. Default: yourself.' }) user_id?: string;
}

export class SignIn {
  @Text() user_id!: string;
  @Text({ about: 'What the browser will write under.' }) token_id!: string;
  @Text({ about: "Put it after the server's address. It works once, within ten minutes." })
  sign_in_path!: string;
}

export const CreateSignIn = defineCommand({
  name: 'create_sign_in',
  route: 'POST /v1/sign-ins',
  title: 'Make a sign-in link',
  description: 'Gives a one-time link to the Explorer. For people only.',
  authority: 'manage',
  args: CreateSignInArgs,
  answer: SignIn,
});

@Handles(CreateSignIn)
export class CreateSignInHandler {
  constructor(private readonly minter: Minter) {}

  async execute(call: Call<CreateSignInArgs>): Promise<SignIn> {
    const { user_id, token_id, token } = await this.minter.mint(call, async (scene, hash) => {
      const holder = await overseenPrincipal(scene, call.args.user_id ?? scene.actor.id);
      demandControl(scene.actor, holder);
      return [signInIssued(scene.actor, holder, hash, LINK_LIFETIME_MS.own, scene.now)];
    });
    return { user_id, token_id, sign_in_path: pathOfLink(token) };
  }
}

/**
 * Drops the idempotency key, which clients send with every write. A repeated answer would leave this sign-in
 * unchanged.
 */
const unkeyed = (call: Call): Call<WriteArgs> => ({ ...call, args: {} });

export class Session {
  @Text() user_id!: string;
  @Text() token_id!: string;
  @Text({ about: 'Send it as the Engram-Session header. It works only together with the cookie.' })
  session!: string;
  @Time() lapses_at!: string;
}

export const StartSession = defineCommand({
  name: 'start_session',
  route: 'POST /v1/sessions',
  title: 'Sign in',
  description:
    "Takes the secret of a sign-in link as its bearer token, uses it up, and sets the browser's cookie. " +
    'It accepts an invitation whose link is still unused.',
  authority: 'sign_in',
  args: WriteArgs,
  answer: Session,
  session: 'starts',
});

@Handles(StartSession)
export class StartSessionHandler {
  constructor(
    private readonly writer: Writer,
    private readonly acceptance: Acceptance,
  ) {}

  async execute(call: Call): Promise<Session & SessionStart> {
    const { id: user_id, token } = call.scene.actor;
    const [cookie, proof] = [newNonce(), newNonce()];
    const { result: lapses_at } = await this.writer.write(unkeyed(call), async (scene) => {
      const accepts = await signInAccepts(scene);
      const claimed = claim(scene.actor, hashSecret(sessionSecret(cookie, proof)), accepts, scene.now);
      const endings = accepts ? await this.acceptance.endings(scene) : [];
      return { events: [claimed, ...endings], result: claimed.data.lapses_at };
    });
    return { user_id, token_id: token.id, session: `${token.id}.${proof}`, lapses_at, cookie };
  }
}

export class EndedSession {
  @Text() token_id!: string;
}

export const EndSession = defineCommand({
  name: 'end_session',
  route: 'POST /v1/sessions/end',
  title: 'Sign out',
  description: "Revokes this browser's sign-in, and removes its cookie.",
  authority: 'sign_out',
  args: WriteArgs,
  answer: EndedSession,
  session: 'ends',
});

@Handles(EndSession)
export class EndSessionHandler {
  constructor(private readonly writer: Writer) {}

  async execute(call: Call): Promise<EndedSession> {
    const token_id = call.scene.actor.token.id;
    await this.writer.record(unkeyed(call), async (scene) =>
      revokeToken((await overseenToken(scene, token_id)).token),
    );
    return { token_id };
  }
}
