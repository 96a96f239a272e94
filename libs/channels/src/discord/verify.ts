import { createPublicKey, type KeyObject, verify as verifySignature } from 'node:crypto';
import type { DiscordBot } from '#contracts';
import type { Headers } from '../adapter.js';
import { readHeader } from '../shared/fields.js';

const SIGNATURE = /^[\da-f]{128}$/i;

/** An entry goes when the configuration that holds its bot is replaced. */
const publicKeys = new WeakMap<DiscordBot, KeyObject>();

function publicKeyOf(bot: DiscordBot): KeyObject {
  let key = publicKeys.get(bot);
  if (key === undefined) {
    const x = Buffer.from(bot.public_key, 'hex').toString('base64url');
    key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } });
    publicKeys.set(bot, key);
  }
  return key;
}

/** The timestamp's age is not checked: Discord states no window, and a replay is dropped as a repeat. */
export function verify(bot: DiscordBot, headers: Headers, body: Buffer): boolean {
  const signature = readHeader(headers, 'x-signature-ed25519');
  const timestamp = readHeader(headers, 'x-signature-timestamp');
  if (signature === undefined || !timestamp || !SIGNATURE.test(signature)) return false;
  const signed = Buffer.concat([Buffer.from(timestamp), body]);
  return verifySignature(null, signed, publicKeyOf(bot), Buffer.from(signature, 'hex'));
}
