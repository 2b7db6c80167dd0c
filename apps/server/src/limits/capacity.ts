import { Injectable } from '@nestjs/common';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import { Settings } from '#settings';
import { LimitReached } from './limit-reached.js';
import { Quota } from './quota.js';

const TOKEN_SHARE = 1 / 4;

/** What this node takes on at a time. Nothing here is shared with other nodes. */
@Injectable()
export class Capacity {
  readonly requests: Quota;
  readonly bodyBytes: Quota;
  readonly waits: Quota;
  /** Scrapes have a quota of their own, so that a full node can still be watched. */
  readonly scrapes = new Quota({ max: 64, limit: 'scrapes' }, { max: 8, limit: 'scrapes' });
  private readonly rates?: RateLimiterMemory;

  constructor({ maxRequests, maxBodiesMb, maxWaits, maxWaitsPerPrincipal, rateLimit }: Settings) {
    const maxBytes = maxBodiesMb * 2 ** 20;
    this.requests = new Quota(
      { max: maxRequests, limit: 'node_requests' },
      { max: maxRequests * TOKEN_SHARE, limit: 'token_requests' },
    );
    this.bodyBytes = new Quota(
      { max: maxBytes, limit: 'node_bodies' },
      { max: maxBytes * TOKEN_SHARE, limit: 'token_bodies' },
    );
    this.waits = new Quota(
      { max: maxWaits, limit: 'node_waits' },
      { max: maxWaitsPerPrincipal, limit: 'principal_waits' },
    );
    if (rateLimit > 0) this.rates = new RateLimiterMemory({ points: rateLimit, duration: 60 });
  }

  /** Counts requests against the token's minute. Gives the refusal, if they are too many. */
  async count(tokenId: string, requests = 1): Promise<LimitReached | undefined> {
    if (!this.rates) return undefined;
    const { consumedPoints, msBeforeNext } = await this.rates.penalty(tokenId, requests);
    return consumedPoints > this.rates.points ? new LimitReached('token_rate', msBeforeNext) : undefined;
  }
}
