import { createPublicKey, type KeyObject, verify as verifySignature } from 'node:crypto';
import { type DiscordBot, memoized } from '#contracts';
import type { Headers } from '../adapter.js';
import { readHeader } from '../shared/fields.js';

const SIGNATURE = /^[\da-f]{128}$/i;

const publicKeyOf = memoized((bot: DiscordBot): KeyObject => {
  const x = Buffer.from(bot.public_key, 'hex').toString('base64url');
  return createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } });
});

/** The timestamp's age is not checked: Discord states no window, and a replay is dropped as a repeat. */
export function verify(bot: DiscordBot, headers: Headers, body: Buffer): boolean {
  const signature = readHeader(headers, 'x-signature-ed25519');
  const timestamp = readHeader(headers, 'x-signature-timestamp');
  if (signature === undefined || !timestamp || !SIGNATURE.test(signature)) return false;
  const signed = Buffer.concat([Buffer.from(timestamp), body]);
  return verifySignature(null, signed, publicKeyOf(bot), Buffer.from(signature, 'hex'));
}
