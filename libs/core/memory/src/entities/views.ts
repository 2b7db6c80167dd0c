import { Flag, Text } from '#verbs';
import type { MergeRow } from './rows.js';

export class Merge {
  @Text() merge_id!: string;
  @Text() entity!: string;
  @Text() entity_id!: string;
  @Text() into!: string;
  @Text() into_id!: string;
  @Flag({ optional: true }) undone?: boolean;
}

export const mergeView = ({ id, entity, target, undone }: MergeRow): Merge => ({
  merge_id: id,
  entity: entity.name,
  entity_id: entity.id,
  into: target.name,
  into_id: target.id,
  undone: undone || undefined,
});
