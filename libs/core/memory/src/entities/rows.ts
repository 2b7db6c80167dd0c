import { Column, Entity as Table, PrimaryColumn } from 'typeorm';
import type { Entity } from '#ranking';

@Table('entity_merges')
export class MergeRow {
  @PrimaryColumn('text') id!: string;
  @Column('bigint') revision!: number;
  @Column('text') owner_id!: string;
  @Column('jsonb') entity!: Entity;
  @Column('jsonb') target!: Entity;
  @Column('boolean') undone!: boolean;
}
