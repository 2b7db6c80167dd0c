import { createHash, createHmac, randomBytes } from 'node:crypto';

const PREFIX = 'engram_';

export const newNonce = (): string => randomBytes(32).toString('base64url');

export const newSecret = (): string => PREFIX + newNonce();

/**
 * A token's secret comes from a random nonce and the secret that asked for it. A retry under an idempotency key
 * can so be given the same token again, while the stored nonce alone gives nothing away.
 */
export const deriveSecret = (callerSecret: string, nonce: string): string =>
  PREFIX + createHmac('sha256', callerSecret).update(nonce).digest('base64url');

/** A browser's secret, from its cookie and the half that its page holds. */
export const sessionSecret = (cookie: string, proof: string): string => deriveSecret(cookie, proof);

export const hashSecret = (secret: string): string => createHash('sha256').update(secret).digest('hex');
