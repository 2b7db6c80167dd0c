import { Flag, Text, TextList } from '#verbs';
import type { PoolRow } from '../rows.js';

export class Pool {
  @Text() pool_id!: string;
  @Text({ optional: true }) name?: string;
  @TextList() project_ids!: string[];
  @Flag({ optional: true }) dissolved?: boolean;
}

export const poolView = ({ id, name, project_ids, dissolved }: PoolRow): Pool => ({
  pool_id: id,
  name: name ?? undefined,
  project_ids,
  dissolved: dissolved || undefined,
});
