import { articlesFeature } from '#articles';
import { chatFeature } from '#chat';
import { upkeepFeature } from '#upkeep';
import { auditFeature } from '#audit';
import { contradictionsFeature } from '#contradictions';
import { quarantineFeature } from '#quarantine';
import { replayFeature } from '#replay';
import { bindingsFeature } from '#bindings';
import { channelsFeature } from '#channels';
import { conversationsFeature } from '#conversations';
import { transferFeature } from '#transfer';
import { byStream, eventLogMigrations, type Projections } from '#event-log';
import { identityFeature } from '#identity';
import { lineageFeature } from '#lineage';
import { memoryFeature } from '#memory';
import { projectsFeature } from '#projects';
import { reviewFeature } from '#review';
import { sharingFeature } from '#sharing';
import { usageFeature } from '#usage';
import { verbsFeature, type Feature } from '#verbs';

const FEATURES: Feature[] = [
  verbsFeature,
  memoryFeature,
  lineageFeature,
  identityFeature,
  projectsFeature,
  sharingFeature,
  reviewFeature,
  usageFeature,
  auditFeature,
  transferFeature,
  conversationsFeature,
  articlesFeature,
  chatFeature,
  upkeepFeature,
  channelsFeature,
  bindingsFeature,
  replayFeature,
  quarantineFeature,
  contradictionsFeature,
];

export const VERBS = FEATURES.flatMap(({ verbs }) => verbs ?? []);
export const PROVIDERS = FEATURES.flatMap(({ providers }) => providers ?? []);
export const ENTITIES = FEATURES.flatMap(({ entities }) => entities ?? []);
export const WORKERS = FEATURES.flatMap(({ workers }) => workers ?? []);
export const MIGRATIONS = [...eventLogMigrations, ...FEATURES.flatMap(({ migrations }) => migrations ?? [])];

export const PROJECTIONS: Projections = byStream((stream) =>
  FEATURES.flatMap(({ projections }) => projections?.[stream] ?? []),
);
