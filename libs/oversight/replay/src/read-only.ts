import { Inject, Injectable } from '@nestjs/common';
import { Authenticator } from '#identity';
import { currentInstant, forbidden } from '#kernel';
import { Grants, type Grant } from '#memory';
import { StoredGrants } from '#sharing';
import { UsageRecorder } from '#usage';
import { Dispatcher, isJsonObject, type Caller, type Scene, type Verb } from '#verbs';
import { Past } from './past.js';

/** Catches up with the source at each check of a token, so that a revocation or an erasure counts here at once. */
export class PastAuthenticator extends Authenticator {
  constructor(private readonly past: Past) {
    super(past.eventLog);
  }

  override async authenticate(secret: string): Promise<Scene> {
    await this.past.follow();
    return super.authenticate(secret);
  }
}

/** Refuses every command. A recall asks what held at the moment, though expiry is judged by today's clock. */
@Injectable()
export class PastDispatcher extends Dispatcher {
  @Inject(Past) private readonly past!: Past;

  override async dispatch(verb: Verb, caller: Caller, given: unknown): Promise<object> {
    if (verb.kind === 'command')
      throw forbidden('This is a read-only replay. Send writes to the live server.');
    const { time } = this.past.moment;
    if (
      verb.declaration.name !== 'recall' ||
      !isJsonObject(given) ||
      given.known_at ||
      time > currentInstant()
    )
      return super.dispatch(verb, caller, given);
    return super.dispatch(verb, caller, { ...given, valid_at: given.valid_at || time });
  }
}

class GrantsExcept extends Grants {
  readonly excepted: number;

  constructor(
    grants: Grants,
    private readonly memoryIds: ReadonlySet<string>,
  ) {
    super(grants.all);
    this.excepted = memoryIds.size;
  }

  override covering(memory: Parameters<Grants['covering']>[0]): Grant[] {
    return this.memoryIds.has(memory.id ?? '') ? [] : super.covering(memory);
  }
}

/** The past never reopens a grant: a memory that has since been retired or moved is its owner's alone. */
export class PastGrants extends StoredGrants {
  private readonly narrowed = new WeakMap<Grants, GrantsExcept>();

  constructor(private readonly past: Past) {
    super(past.eventLog);
  }

  override async to(scene: Scene): Promise<Grants> {
    const { takenBack } = this.past;
    const stored = await super.to(scene);
    const known = this.narrowed.get(stored);
    const grants = known?.excepted === takenBack.size ? known : new GrantsExcept(stored, takenBack);
    this.narrowed.set(stored, grants);
    return grants;
  }
}

/** A replay's log is a copy that goes on following its source, so nothing may be added to it. */
@Injectable()
export class Unrecorded extends UsageRecorder {
  override record(): void {}
}
