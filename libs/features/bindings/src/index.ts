import { OwnBindings } from '#identity';
import type { Feature } from '#verbs';
import { CreateBinding, RetireBinding } from './change-bindings.js';
import { ListBindings, StoredOwnBindings } from './list-bindings.js';
import { bindingsProjection } from './projection.js';
import { ChallengeBinding, ProveBinding } from './prove-binding.js';
import { CheckBinding, ResolveBinding } from './resolve-binding.js';

export { bindingAt, holdsAt, overlap, type Binding } from './binding.js';
export type { BindingEndMoved } from './events.js';
export { holdsSecretKey, NOSTR, parsePublicKey, refuseSecretKeys } from './keys.js';
export { bindingsOfKeys, bindingsOfPrincipals, bindingsWithRivals } from './queries.js';
export { verifiedEvent, type SignedEvent } from './signed-event.js';

export const bindingsFeature = {
  verbs: [
    CreateBinding,
    ListBindings,
    RetireBinding,
    ResolveBinding,
    CheckBinding,
    ChallengeBinding,
    ProveBinding,
  ],
  providers: [{ provide: OwnBindings, useClass: StoredOwnBindings }],
  projections: { ledger: [bindingsProjection] },
} satisfies Feature;
