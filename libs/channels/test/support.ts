import { generateKeyPairSync } from 'node:crypto';
import { expect } from 'vitest';
import { botSchema, eventSchema, outboundMessageSchema } from '#contracts';
import { adapterFor } from '../src/index.js';

export const MESSAGE_ID = '7f0c1d52-3b1e-4c56-9a0d-5d2f8e6b7a11';
export const NOW_MS = Date.parse('2026-12-25T10:00:00.000Z');
export const discordKeys = generateKeyPairSync('ed25519');

const CREDENTIALS = {
  telegram: { token: '123456:telegram-token', webhook_secret: 'hush' },
  discord: {
    application_id: '1100',
    token: 'discord-token',
    public_key: discordKeys.publicKey.export({ format: 'der', type: 'spki' }).subarray(-32).toString('hex'),
  },
  whatsapp: {
    app_secret: 'app-secret',
    verify_token: 'let me in',
    numbers: [
      { phone_number_id: '101', business_account_id: '901', access_token: 'acme-token' },
      { phone_number_id: '102', business_account_id: '902', access_token: 'globex-token', tenant: 'globex' },
      { phone_number_id: '103', business_account_id: '903', access_token: 'globex-token', tenant: 'globex' },
      {
        phone_number_id: '104',
        business_account_id: '903',
        access_token: 'initech-token',
        tenant: 'initech',
      },
    ],
  },
};

const CHATS = {
  telegram: { chat_id: '42' },
  discord: { chat_id: '1301' },
  whatsapp: { chat_id: '15550001', account_id: '101' },
};

/** An adapter bound to a bot, whose events and messages pass through JSON and the contract's schemas. */
export function harness(channel, settings = {}) {
  const adapter = adapterFor(channel);
  const bot = botSchema.parse({ id: 'bot', tenant: 'acme', channel, ...CREDENTIALS[channel], ...settings });
  const envelope = { version: 1, id: MESSAGE_ID, tenant_id: 'acme', bot_id: 'bot', channel };
  const at = new Date(NOW_MS).toISOString();
  const overTheWire = (value) => JSON.parse(JSON.stringify(value));
  const toEvent = (content) =>
    eventSchema.parse(
      overTheWire({ ...envelope, conversation_id: MESSAGE_ID, trace_id: 't', received_at: at, ...content }),
    );
  const toMessage = (to, content, more = {}) =>
    outboundMessageSchema.parse({ ...envelope, to, content, created_at: at, ...more });
  const receive = (payload) => adapter.receive(bot, payload, NOW_MS);
  const event = (payload) => toEvent(receive(payload).occurrences[0].content);
  const render = (to, content, more = {}, concessions = []) =>
    overTheWire(adapter.render(bot, toMessage(to, content, more), { nowMs: NOW_MS, concessions }));

  return {
    bot,
    adapter,
    toEvent,
    toMessage,
    receive,
    event,
    render,
    bodies: (to, content) => render(to, content).requests.map(({ body }) => body),
    verify: (headers, body) => adapter.verify(bot, headers, Buffer.from(body)),
    replyTo: (payload) => adapter.replyDestination(event(payload)),
    sendTo: (request) => adapter.sendDestination(bot, { tenant_id: 'acme', ...request }),
    limits: (to) => adapter.limits(bot, to),
    plan: (call, tenantId = 'acme') => adapter.planCall(bot, tenantId, call),
    /** The answer to a plain text, or to `content` or `call` if one is given. */
    classify: (status, body, { headers = {}, to = CHATS[channel], throttles = 0, content, call } = {}) => {
      const message = call ? toMessage(to, undefined, { call }) : toMessage(to, content ?? { text: 'hi' });
      const [request] = call
        ? [adapter.planCall(bot, 'acme', call).request]
        : render(to, message.content).requests;
      return adapter.classify({ status, headers, body }, { message, request, nowMs: NOW_MS, throttles });
    },
  };
}

export function choices(count) {
  return Array.from({ length: count }, (_, index) => ({ label: `Choice ${index}`, value: `v${index}` }));
}

export function rowsOf(...sizes) {
  const buttons = choices(sizes.reduce((sum, size) => sum + size, 0));
  return sizes.map((size) => buttons.splice(0, size));
}

const ENVELOPE_KEYS = [
  'version',
  'id',
  'tenant_id',
  'bot_id',
  'channel',
  'conversation_id',
  'trace_id',
  'received_at',
];

/** What a channel read, less the fields named, so that a test can state all the rest exactly. */
export function reading(event, ...ignored) {
  const hidden = new Set([
    ...ENVELOPE_KEYS,
    'raw',
    ...(event.attachments.length > 0 ? [] : ['attachments']),
    ...ignored,
  ]);
  return Object.fromEntries(Object.entries(event).filter(([key]) => !hidden.has(key)));
}

/** An interaction's callback, given as the answer to Discord's webhook. */
export const inlineAnswer = (body) => ({
  status: 200,
  headers: { 'user-agent': expect.stringMatching(/^DiscordBot \(.+, .+\)$/) },
  body,
});
