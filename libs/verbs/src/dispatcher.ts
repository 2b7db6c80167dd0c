import { Injectable } from '@nestjs/common';
import { CommandBus, QueryBus } from '@nestjs/cqrs';
import { parseArguments } from './arguments.js';
import { demand } from './authority.js';
import type { Caller, Verb } from './verb.js';

/** Where every transport hands over: authority, then arguments, then the bus. */
@Injectable()
export class Dispatcher {
  constructor(
    private readonly commands: CommandBus,
    private readonly queries: QueryBus,
  ) {}

  async dispatch(verb: Verb, caller: Caller, given: unknown): Promise<object> {
    demand(caller.scene.actor, verb.declaration.authority);
    const call = new verb(caller, parseArguments(verb.declaration.args, given) as never);
    return verb.kind === 'command'
      ? this.commands.execute<object, object>(call)
      : this.queries.execute<object, object>(call);
  }
}
