import { describe, expect, it } from 'vitest';
import { ana, forum, privateChat, update } from '../fixtures.js';
import { harness } from '../support.js';

const telegram = harness('telegram');

describe('verify', () => {
  it.each([
    ['hush', true],
    ['hush!', false],
    ['', false],
    [undefined, false],
  ])('secret %j: %s', (secret, expected) => {
    expect(telegram.verify({ 'x-telegram-bot-api-secret-token': secret }, '{}')).toBe(expected);
  });

  it('takes no webhook for a bot without a secret', () => {
    const polling = harness('telegram', { mode: 'polling', webhook_secret: undefined });
    expect(polling.verify({}, '{}')).toBe(false);
  });
});

describe('receive', () => {
  it('translates a command', () => {
    const raw = update({ text: '/Start@acme_bot now' });
    const content = {
      type: 'message',
      platform_type: 'message',
      message_id: '7',
      chat: { id: '42', kind: 'private' },
      user: { id: '42', name: 'Ana Ruiz', language: 'es' },
      text: '/Start@acme_bot now',
      command: { name: 'start', args: 'now' },
      attachments: [],
      raw,
    };
    expect(telegram.receive(raw)).toEqual({
      occurrences: [{ dedupeKey: '123456:10', tenantId: 'acme', content }],
      strays: [],
      acknowledgement: { status: 200 },
    });
  });

  it.each([
    ['message', { photo: [], caption: 'look' }, { type: 'message', text: 'look' }],
    ['message', { successful_payment: {} }, { type: 'payment' }],
    ['message', { new_chat_members: [ana] }, { type: 'membership' }],
    ['message', { migrate_to_chat_id: -100 }, { type: 'other' }],
    ['message', { from: { ...ana, is_bot: true } }, { user: { is_bot: true } }],
    ['message', { chat: forum }, { chat: { id: '-1001234567890123', kind: 'group' } }],
    ['channel_post', { chat: { id: -100, type: 'channel' } }, { type: 'message', chat: { kind: 'channel' } }],
    ['business_message', { business_connection_id: 'b1' }, { type: 'message', account_id: 'b1' }],
    ['edited_message', { text: 'new' }, { type: 'edit', text: 'new' }],
    [
      'message_reaction',
      { from: undefined, actor_chat: forum },
      { type: 'reaction', user: { name: 'Forum' } },
    ],
    ['chat_join_request', {}, { type: 'membership' }],
    ['pre_checkout_query', { chat: undefined }, { type: 'checkout', user: { id: '42' } }],
    ['business_connection', { chat: undefined, user_chat_id: 43 }, { type: 'other', chat: { id: '43' } }],
    [
      'chat_boost',
      { from: undefined, boost: { source: { user: ana } } },
      { type: 'other', user: { id: '42' } },
    ],
    ['removed_chat_boost', { from: undefined, source: { user: ana } }, { user: { id: '42' } }],
    ['kind_of_the_future', {}, { type: 'other', chat: { id: '42' } }],
    [
      'callback_query',
      {
        chat: undefined,
        data: 'yes',
        message: { message_id: 8, chat: privateChat, from: { id: 1 }, text: '/a' },
      },
      { type: 'button', button: { value: 'yes' }, message_id: '8', chat: { id: '42' }, user: { id: '42' } },
    ],
  ])('%s with %j', (kind, fields, expected) => {
    expect(telegram.event(update(fields, kind))).toMatchObject({ platform_type: kind, ...expected });
  });

  it('does not take an anonymous admin for a bot', () => {
    const from = { id: 1087968824, is_bot: true, first_name: 'Group' };
    expect(telegram.event(update({ chat: forum, from, sender_chat: forum })).user).toEqual({
      id: String(forum.id),
      name: 'Forum',
    });
  });

  it('does not run an edited command again', () => {
    expect(telegram.event(update({ text: '/pay' }, 'edited_message')).command).toBeUndefined();
  });

  it.each([['a b'], [''], [1.5], [2 ** 60], [{}], ['x'.repeat(257)]])('treats the id %j as absent', (id) => {
    expect(telegram.event(update({ chat: { id } })).chat).toBeUndefined();
  });

  it('keys an update by its Telegram bot, and by its content when it has no id', () => {
    const keyOf = (payload, receiver = telegram) => receiver.receive(payload).occurrences[0].dedupeKey;
    expect(keyOf(update(), harness('telegram', { token: '777:other' }))).toBe('777:10');
    expect(keyOf({ a: 1 })).toBe(keyOf({ a: 1 }));
    expect(keyOf({ a: 1 })).not.toBe(keyOf({ a: 2 }));
  });
});
