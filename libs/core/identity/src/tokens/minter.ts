import { Injectable } from '@nestjs/common';
import type { NewEvent } from '#event-log';
import { conflict } from '#kernel';
import { Text, Time, Writer, type Call, type Scene, type WriteArgs } from '#verbs';
import type { TokenIssued } from '../events.js';
import { deriveSecret, hashSecret, newNonce } from '../secrets.js';

/**
 * How long a repeated request gets the same token. If it were longer, whoever invited a person could fetch their token
 * at will.
 */
const RETRY_WINDOW_MS = 10 * 60_000;

export class NewToken {
  @Text() user_id!: string;
  @Text() token_id!: string;
  @Text({ about: 'Shown once. Only its hash is stored.' }) token!: string;
  @Time({ optional: true }) expires_at?: string;
}

/** The write behind every verb that answers with a new token. */
@Injectable()
export class Minter {
  constructor(private readonly writer: Writer) {}

  /** `decide` gets the new token's hash and secret, and returns events of which the first to issue a token issues it. */
  async mint(
    call: Call<WriteArgs>,
    decide: (scene: Scene, hash: string, secret: string) => Promise<NewEvent[]> | NewEvent[],
  ): Promise<NewToken> {
    const { result, secret: nonce } = await this.writer.write(call, async (scene) => {
      const nonce = newNonce();
      const secret = deriveSecret(call.secret, nonce);
      const events = await decide(scene, hashSecret(secret), secret);
      const { owner, subject, data } = events.find(({ type }) => type === 'token.issued') as TokenIssued;
      return {
        events,
        result: { user_id: owner, token_id: subject, expires_at: data.expires_at, issued_at: scene.now },
        secret: nonce,
      };
    });
    const { user_id, token_id, expires_at, issued_at } = result;
    if (!nonce || Date.parse(call.scene.now) - Date.parse(issued_at) > RETRY_WINDOW_MS) {
      throw conflict(
        `This request already issued ${token_id}, and a token is shown only once. Rotate it, or use a new key.`,
      );
    }
    return { user_id, token_id, token: deriveSecret(call.secret, nonce), expires_at };
  }
}
