export {
  ACCOUNT_ROLES,
  Actors,
  queriesReadableBy,
  reaches,
  readsQueriesOf,
  TOKEN_ROLES,
  type AccountRole,
  type Actor,
  type Scene,
  type TokenRole,
} from './actor.js';
export { isJsonObject, parseArguments } from './arguments.js';
export { AccessWatch } from './attempt.js';
export { demand, holds } from './authority.js';
export { parseInstant } from './coercion.js';
export { afterCursor, pageInCreationOrder } from './creation-order.js';
export { Dispatcher } from './dispatcher.js';
export { verbsFeature, type Feature } from './feature.js';
export {
  Choice,
  ChoiceList,
  Described,
  Flag,
  Fraction,
  Nested,
  ObjectList,
  Text,
  TextList,
  Time,
  Whole,
} from './fields.js';
export { handlerOf, Handles } from './handles.js';
export {
  claimOf,
  demandSameRequest,
  firstAnswers,
  requestAnswered,
  type Claim,
  type FirstAnswer,
} from './idempotency.js';
export { Notice, Notices, type Written } from './notices.js';
export { foreignCursor, isId, Page, PageArgs, Pager, type CursorKey } from './paging.js';
export { schemaOf, type Shape } from './shape.js';
export {
  defineCommand,
  defineQuery,
  defineStream,
  IdempotencyKey,
  MAX_WAIT_SECONDS,
  NoArgs,
  WriteArgs,
  type Call,
  type Caller,
  type ServerEvents,
  type SessionStart,
  type Verb,
} from './verb.js';
export { authorOf, Writer, type Outcome } from './writer.js';
