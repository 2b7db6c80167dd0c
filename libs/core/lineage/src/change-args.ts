import { Text, WriteArgs } from '#verbs';

export class ChangeArgs extends WriteArgs {
  @Text() memory_id!: string;
  @Text({ optional: true, maxBytes: 2048 }) reason?: string;
}
