import { Controller, Get, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { demand } from '#verbs';
import { RequestGate } from '../http/gate.js';
import { Metrics } from './metrics.js';

/** Metrics show everybody's activity, so they need the audit authority, even while the database is down. */
@Controller()
export class MetricsController {
  constructor(
    private readonly gate: RequestGate,
    private readonly metrics: Metrics,
  ) {}

  @Get('metrics')
  async scrape(
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<string> {
    const { actor, visit } = this.gate.admissionOf(request);
    demand(actor, 'audit');
    const { registry } = this.metrics;
    const text = await visit.during(() => registry.metrics());
    reply.type(registry.contentType).header('cache-control', 'no-store');
    return text;
  }
}
