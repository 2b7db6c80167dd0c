import type { Projections } from '#event-log';
import { identityFeature } from '#identity';
import { memoryFeature } from '#memory';
import { projectsFeature } from '#projects';
import { usageFeature } from '#usage';
import { verbsFeature, type Feature } from '#verbs';

const FEATURES: Feature[] = [verbsFeature, memoryFeature, identityFeature, projectsFeature, usageFeature];

export const VERBS = FEATURES.flatMap(({ verbs }) => verbs ?? []);
export const PROVIDERS = FEATURES.flatMap(({ providers }) => providers ?? []);
export const ENTITIES = FEATURES.flatMap(({ entities }) => entities ?? []);

export const PROJECTIONS: Projections = {
  ledger: FEATURES.flatMap(({ projections }) => projections?.ledger ?? []),
  usage: FEATURES.flatMap(({ projections }) => projections?.usage ?? []),
};
