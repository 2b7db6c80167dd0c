import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('projects')
export class ProjectRow {
  @PrimaryColumn('text') id!: string;
  @Column('bigint') revision!: number;
  @Column('text') owner_id!: string;
  @Column('text') parent_id!: string | null;
  @Column('text') name!: string;
  @Column('text', { array: true }) repositories!: string[];
  @Column('boolean') implicit!: boolean;
}
