import { NOW_MS } from './support.js';

export const ana = { id: 42, is_bot: false, first_name: 'Ana', last_name: 'Ruiz', language_code: 'es' };
export const privateChat = { id: 42, type: 'private' };
export const forum = { id: -1001234567890123, type: 'supergroup', title: 'Forum' };

export function update(fields = {}, kind = 'message') {
  return { update_id: 10, [kind]: { message_id: 7, chat: privateChat, from: ana, ...fields } };
}

export function snowflakeAged(ageMs) {
  return String(BigInt(NOW_MS - ageMs - Date.parse('2015-01-01T00:00:00Z')) * 2n ** 22n + 5n);
}

/** The destination of a reply to an interaction of that age. */
export function through(ageMs, fills_placeholder = true) {
  return {
    chat_id: '1301',
    interaction: { id: snowflakeAged(ageMs), token: 'interaction-token', fills_placeholder },
  };
}

export function interaction(fields = {}) {
  return {
    id: snowflakeAged(0),
    type: 2,
    token: 'interaction-token',
    guild_id: '1201',
    channel_id: '1301',
    locale: 'es-ES',
    authorizing_integration_owners: { 0: '1201' },
    member: { user: { id: '1401', username: 'ana', global_name: 'Ana' } },
    data: { type: 1, name: 'start' },
    ...fields,
  };
}

export function chatMessage(fields = {}) {
  return { id: 'wamid.1', from: '15550001', timestamp: '1', type: 'text', text: { body: 'hi' }, ...fields };
}

export function deliveryStatus(fields = {}) {
  return { id: 'wamid.9', status: 'sent', timestamp: '1', recipient_id: '15550001', ...fields };
}

export function change(lists, numberId = '101') {
  return {
    field: 'messages',
    value: { messaging_product: 'whatsapp', metadata: { phone_number_id: numberId }, ...lists },
  };
}

export function batch(changes, accountId = '901', time = 1) {
  return { object: 'whatsapp_business_account', entry: [{ id: accountId, time, changes }] };
}

/** A batch of one message. */
export function single(fields, contacts = []) {
  return batch([change({ contacts, messages: [chatMessage(fields)] })]);
}

export function webhookEvent(type, data) {
  return {
    version: 1,
    application_id: '1100',
    type: 1,
    event: { type, timestamp: '2026-12-25T09:59:58.123456', data },
  };
}

export function entitlement(fields = {}) {
  return { id: '1501', sku_id: '1601', user_id: '1401', deleted: false, ends_at: null, ...fields };
}

export function discordFile(fields = {}) {
  return {
    id: '1701',
    filename: 'cat.png',
    content_type: 'image/png',
    size: 3,
    url: 'https://cdn.example/cat.png',
    ...fields,
  };
}

export const DISCORD_COMMANDS = [
  { name: 'secret', description: 'd', ephemeral: true },
  {
    name: 'feedback',
    description: 'd',
    ephemeral: true,
    options: [{ name: 'topic', description: 'd' }],
    modal: {
      title: 'Feedback',
      fields: [{ id: 'comment', label: 'Comment', style: 'paragraph', max_length: 500 }],
    },
  },
  { name: 'Report It', type: 'message', modal: { title: 'Report', fields: [{ id: 'why', label: 'Why' }] } },
  {
    name: 'shop',
    description: 'd',
    ephemeral: true,
    subcommands: [
      { name: 'list', description: 'd', ephemeral: false },
      { name: 'return', description: 'd', modal: { title: 'Return', fields: [{ id: 'why', label: 'Why' }] } },
      {
        name: 'add',
        description: 'd',
        options: [
          { name: 'item', description: 'd', autocomplete: ['Green tea', 'Tea', { name: 'Café', value: 7 }] },
          {
            name: 'count',
            description: 'd',
            type: 'integer',
            autocomplete: Array.from({ length: 99 }, (_, n) => n),
          },
          { name: 'coupon', description: 'd', autocomplete: true },
        ],
      },
    ],
  },
];
