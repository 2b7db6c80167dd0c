import type { Type } from '@nestjs/common';
import { CommandHandler, QueryHandler } from '@nestjs/cqrs';
import { Fault } from '#kernel';
import type { Call, ServerEvents, Verb } from './verb.js';

type ReplyTo<Handled extends Verb> = Handled['declaration'] extends { streams: true }
  ? ServerEvents
  : InstanceType<Handled['declaration']['answer']>;

interface HandlerOf<Handled extends Verb> {
  execute(call: Call<InstanceType<Handled['declaration']['args']>>): Promise<ReplyTo<Handled>>;
}

const handlers = new Map<Verb, Type>();

/** Makes a class the handler of a verb. It compiles only if it takes the verb's arguments and gives its answer. */
export const Handles =
  <Handled extends Verb>(verb: Handled) =>
  (handler: Type<HandlerOf<Handled>>): void => {
    (verb.kind === 'command' ? CommandHandler : QueryHandler)(verb)(handler);
    handlers.set(verb, handler);
  };

export function handlerOf(verb: Verb): Type {
  const handler = handlers.get(verb);
  if (handler) return handler;
  throw new Fault(
    `${verb.declaration.name} has no handler. Write one beside it, or list it among its feature's providers.`,
  );
}
