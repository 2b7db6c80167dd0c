import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, type AuthInfo } from '@modelcontextprotocol/server';
import { All, Controller, Inject, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { invalidArgument, LOG, type Log } from '#kernel';
import { Dispatcher, type Caller } from '#verbs';
import { Gate } from '../http/gate.js';
import { toolServer } from './tools.js';

/** Serves both protocol revisions without sessions, so a restart or another node is invisible to a client. */
@Controller()
export class McpController {
  private readonly serve = toNodeHandler(
    createMcpHandler(
      ({ authInfo }) => toolServer(authInfo?.extra?.caller as Caller, this.dispatcher, this.log),
      {
        onerror: (error) => this.log.debug({ error }, 'MCP request rejected'),
      },
    ),
  );

  constructor(
    private readonly gate: Gate,
    private readonly dispatcher: Dispatcher,
    @Inject(LOG) private readonly log: Log,
  ) {}

  @All('mcp')
  async handle(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    const caller = this.gate.callerOf(request);
    if (request.method === 'POST' && request.body === undefined)
      throw invalidArgument('Send a JSON-RPC message as the body.');
    const { actor } = caller.scene;
    const auth: AuthInfo = { token: actor.token.id, clientId: actor.id, scopes: [], extra: { caller } };
    reply.hijack();
    await this.serve(Object.assign(request.raw, { auth }), reply.raw, request.body);
  }
}
