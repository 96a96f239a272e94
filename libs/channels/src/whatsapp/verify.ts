import { createHmac, timingSafeEqual } from 'node:crypto';
import { validSecrets, type WhatsAppBot } from '#contracts';
import type { Headers } from '../adapter.js';
import { readFields, readHeader, readString } from '../shared/fields.js';
import { isSameSecret } from '../shared/secrets.js';

const SIGNATURE = /^sha256=([\da-f]{64})$/i;

export function verify(bot: WhatsAppBot, headers: Headers, body: Buffer): boolean {
  const hex = SIGNATURE.exec(readHeader(headers, 'x-hub-signature-256') ?? '')?.[1];
  if (hex === undefined) return false;
  return validSecrets(bot.app_secret, bot.previous_app_secret, bot.overlap_until).some((secret) =>
    timingSafeEqual(Buffer.from(hex, 'hex'), createHmac('sha256', secret).update(body).digest()),
  );
}

/**
 * The challenge to send back when Meta checks the webhook URL, or undefined to refuse. `query` is the parsed
 * query string, with flat keys such as `hub.mode`.
 */
export function answerHandshake(bot: WhatsAppBot, query: unknown): string | undefined {
  const fields = readFields(query);
  const token = readString(fields['hub.verify_token']);
  return fields['hub.mode'] === 'subscribe' && token !== undefined && isSameSecret(token, bot.verify_token)
    ? readString(fields['hub.challenge'])
    : undefined;
}
