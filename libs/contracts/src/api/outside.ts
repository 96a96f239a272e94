import { z } from 'zod';
import type { Channel } from '../primitives.js';
import type { Operation, Operations } from './operation.js';

const byBot = z.object({ bot_id: z.string() });

function webhookOf(channel: Channel, platform: string, headers: Record<string, string>): Operation {
  return {
    method: 'POST',
    path: `/webhooks/${channel}/{bot_id}`,
    summary: `Receive from ${platform}`,
    description: 'It answers once the events are stored. A wrong signature gets 401.',
    access: 'public',
    params: byBot,
    headers,
    bodyDescribedAs: z.looseObject({}).describe(`As ${platform} sends it.`),
  };
}

// These take no token: a signature or a sealed link stands in for one, or they tell nothing of any tenant.

export const webhooksApi = {
  telegram: webhookOf('telegram', 'Telegram', {
    'X-Telegram-Bot-Api-Secret-Token': "The bot's webhook_secret.",
  }),
  discord: webhookOf('discord', 'Discord', {
    'X-Signature-Ed25519': "Checked against the bot's public_key.",
    'X-Signature-Timestamp': 'Signed with the body.',
  }),
  whatsapp: webhookOf('whatsapp', 'WhatsApp', {
    'X-Hub-Signature-256': "Checked against the bot's app_secret.",
  }),
  whatsappHandshake: {
    method: 'GET',
    path: '/webhooks/whatsapp/{bot_id}',
    summary: "Answer Meta's challenge",
    access: 'public',
    params: byBot,
    query: z.object({ 'hub.mode': z.string(), 'hub.verify_token': z.string(), 'hub.challenge': z.string() }),
    answerType: 'text/plain',
  },
} as const satisfies Operations;

export const mediaApi = {
  download: {
    method: 'GET',
    path: '/media/v1/{link}',
    summary: 'Download an attachment',
    description: "Use an attachment's `url` as it is.",
    access: 'public',
    params: z.object({ link: z.string() }),
    answerType: 'application/octet-stream',
  },
} as const satisfies Operations;

export const healthApi = {
  alive: {
    method: 'GET',
    path: '/healthz',
    summary: 'Say that this process is alive',
    access: 'public',
    answer: z.object({ alive: z.boolean() }),
  },
  ready: {
    method: 'GET',
    path: '/readyz',
    summary: 'Say whether this process should be sent requests',
    description: 'If not, it answers 503.',
    access: 'public',
    answer: z.looseObject({
      ready: z.boolean(),
      draining: z.boolean(),
      checks: z.record(z.string(), z.boolean()),
    }),
  },
} as const satisfies Operations;
