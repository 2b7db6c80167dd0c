import { QueryHandler } from '@nestjs/cqrs';
import { Database } from '#database';
import { VERSION } from '#kernel';
import { Choice, defineQuery, NoArgs, Text, Whole, type Call } from '#verbs';

export class ServerStatus {
  @Text() version!: string;
  @Choice(['embedded', 'postgres']) database!: Database['kind'];
  @Whole({ optional: true, about: "The ledger's last revision. For administrators only." }) revision?: number;
  @Choice(['ready', 'loading', 'off', 'unavailable']) embeddings!:
    'ready' | 'loading' | 'off' | 'unavailable';
  @Whole({ about: 'Your memories that still have background work to do.' }) pending!: number;
}

export const GetStatus = defineQuery({
  name: 'get_status',
  route: 'GET /v1/status',
  title: 'Server status',
  description: 'Says what the server runs on, and how much of your background work is left.',
  authority: 'read',
  args: NoArgs,
  answer: ServerStatus,
});

@QueryHandler(GetStatus)
export class GetStatusHandler {
  constructor(private readonly database: Database) {}

  execute({ scene }: Call): Promise<ServerStatus> {
    return Promise.resolve({
      version: VERSION,
      database: this.database.kind,
      revision: scene.actor.roles.includes('admin') ? scene.revision : undefined,
      embeddings: 'off',
      pending: 0,
    });
  }
}
