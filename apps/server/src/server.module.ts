import { Module, type DynamicModule } from '@nestjs/common';
import { APP_FILTER } from '@nestjs/core';
import { CqrsModule } from '@nestjs/cqrs';
import { Database } from '#database';
import { EventLog } from '#event-log';
import { LOG, type Log } from '#kernel';
import { Settings } from '#settings';
import { PROVIDERS, VERBS } from './features.js';
import { Gate } from './http/gate.js';
import { HealthController } from './http/health.controller.js';
import { ProblemFilter } from './http/problem.filter.js';
import { McpController } from './mcp/mcp.controller.js';
import { controllerFor } from './rest/verb.controller.js';

export interface Infrastructure {
  settings: Settings;
  log: Log;
  database: Database;
  eventLog: EventLog;
}

@Module({})
export class ServerModule {
  static on({ settings, log, database, eventLog }: Infrastructure): DynamicModule {
    return {
      module: ServerModule,
      imports: [CqrsModule.forRoot()],
      controllers: [HealthController, McpController, ...VERBS.map(controllerFor)],
      providers: [
        { provide: Settings, useValue: settings },
        { provide: LOG, useValue: log },
        { provide: Database, useValue: database },
        { provide: EventLog, useValue: eventLog },
        { provide: APP_FILTER, useClass: ProblemFilter },
        Gate,
        ...PROVIDERS,
      ],
    };
  }
}
