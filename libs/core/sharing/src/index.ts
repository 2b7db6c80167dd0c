import { GrantSource } from '#memory';
import type { Feature } from '#verbs';
import { CreateAgent, CreateAgentHandler } from './create-agent.js';
import { DepartingGrants } from './departures.js';
import { StoredGrants } from './grant-source.js';
import { ListGrantees, ListGranteesHandler } from './list-grantees.js';
import { ListGrants, ListGrantsHandler } from './list-grants.js';
import { AcceptanceNotices } from './project-changes/notices.js';
import {
  AcceptProjectChange,
  AcceptProjectChangeHandler,
  DeclineProjectChange,
  DeclineProjectChangeHandler,
  ListProjectChanges,
  ListProjectChangesHandler,
} from './project-changes/verbs.js';
import { sharingProjection } from './projection.js';
import { RevokeGrant, RevokeGrantHandler } from './revoke-grant.js';
import { GetSettings, GetSettingsHandler, UpdateSettings, UpdateSettingsHandler } from './settings.js';
import { ShareMemory, ShareMemoryHandler } from './share-memory.js';

export { carryBack, carryForward, demandEligible, grantCreated } from './decisions.js';
export type {
  GrantCarried,
  GrantCreated,
  GrantReinstated,
  GrantRevoked,
  Origin,
  SharingSwitched,
} from './events.js';
export { whyNotLive } from './grant.js';
export { changesFor } from './project-changes/queries.js';
export { upgradeProjects } from './project-changes/upgrade.js';
export { demandPrincipal, demandSharingOn, grantsOfMemory, visibleGrants } from './queries.js';
export { GrantView, grantView } from './views.js';
export { sharingProjection };
export { StoredGrants };

export const sharingFeature = {
  verbs: [
    ListGrantees,
    ShareMemory,
    RevokeGrant,
    ListGrants,
    CreateAgent,
    GetSettings,
    UpdateSettings,
    ListProjectChanges,
    AcceptProjectChange,
    DeclineProjectChange,
  ],
  providers: [
    { provide: GrantSource, useClass: StoredGrants },
    ListGranteesHandler,
    ShareMemoryHandler,
    RevokeGrantHandler,
    ListGrantsHandler,
    CreateAgentHandler,
    GetSettingsHandler,
    UpdateSettingsHandler,
    ListProjectChangesHandler,
    AcceptProjectChangeHandler,
    DeclineProjectChangeHandler,
    DepartingGrants,
    AcceptanceNotices,
  ],
  projections: { ledger: [sharingProjection] },
} satisfies Feature;
