import { describe, expect, it } from 'vitest';
import { TELEGRAM_ALLOWED_UPDATES, telegramRequest } from '../src/index.js';
import { ana, forum, privateChat, update } from './fixtures.js';
import { harness, rowsOf } from './support.js';

const telegram = harness('telegram');
const to = { chat_id: '42' };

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

describe('destinations', () => {
  it.each([
    ['a topic', update({ message_thread_id: 5, is_topic_message: true }), { ...to, thread_id: '5' }],
    ['a thread of replies', update({ message_thread_id: 5 }), to],
    [
      'a direct message to a channel',
      update({ direct_messages_topic: { topic_id: 9 } }),
      { ...to, direct_messages_topic_id: '9' },
    ],
    [
      'a business chat',
      update({ business_connection_id: 'b1' }, 'business_message'),
      { ...to, account_id: 'b1' },
    ],
    ['a business chat with no connection', update({}, 'business_message'), undefined],
    ['a guest chat', update({}, 'guest_message'), undefined],
    ['an inline query', update({ chat: undefined }, 'inline_query'), undefined],
    ['being blocked', update({ new_chat_member: { status: 'kicked' } }, 'my_chat_member'), undefined],
  ])('the reply to %s', (_, payload, expected) => {
    expect(telegram.replyTo(payload)).toEqual(expected);
  });

  it.each([
    [
      { chat_id: '-100', thread_id: '5' },
      { chat_id: '-100', thread_id: '5' },
    ],
    [{ chat_id: '@News' }, { chat_id: '@news' }],
    [{ chat_id: 'ana' }, { path: ['chat_id'] }],
    [{ chat_id: '42', thread_id: 'x' }, { path: ['thread_id'] }],
  ])('a send to %j', (request, expected) => {
    expect(telegram.sendTo(request)).toMatchObject(expected);
  });
});

describe('render', () => {
  it('sends text as it is, with no parse mode', () => {
    expect(
      telegram.render({ ...to, account_id: 'b1', thread_id: '5' }, { text: '<b>*hi*' }).requests,
    ).toEqual([
      {
        method: 'POST',
        path: '/bot123456:telegram-token/sendMessage',
        headers: { 'content-type': 'application/json' },
        body: { chat_id: 42, business_connection_id: 'b1', message_thread_id: 5, text: '<b>*hi*' },
        repeatable: false,
      },
    ]);
  });

  it('leaves out the General topic', () => {
    expect(telegram.bodies({ ...to, thread_id: '1' }, { text: 'hi' })).toEqual([{ chat_id: 42, text: 'hi' }]);
  });

  it('splits around an emoji and puts the buttons last', () => {
    const buttons = [
      [
        { label: 'A', value: 'é'.repeat(32) },
        { label: 'B', url: 'https://b.example' },
      ],
    ];
    const inline_keyboard = [
      [
        { text: 'A', callback_data: 'é'.repeat(32) },
        { text: 'B', url: 'https://b.example' },
      ],
    ];
    expect(telegram.bodies(to, { text: `${'x'.repeat(4095)}😀`, buttons })).toEqual([
      { chat_id: 42, text: 'x'.repeat(4095) },
      { chat_id: 42, text: '😀', reply_markup: { inline_keyboard } },
    ]);
  });

  it.each([
    ['button_value_too_long', { buttons: [[{ label: 'A', value: 'é'.repeat(33) }]] }],
    ['too_many_buttons', { buttons: rowsOf(...Array(13).fill(8)) }],
    ['invalid_button', { buttons: [[{ label: ' ', value: 'a' }]] }],
    ['empty_text', { text: '\0' }],
  ])('refuses with %s', (reason, content) => {
    expect(telegram.render(to, { text: 'hi', ...content })).toMatchObject({ ok: false, reason });
  });
});

describe('classify', () => {
  it('reads the id of a sent message', () => {
    expect(telegram.classify(200, { ok: true, result: { message_id: 81 } })).toEqual({
      kind: 'sent',
      platformMessageId: '81',
    });
  });

  it.each([
    [{ parameters: { retry_after: 7 } }, {}, 7000],
    [undefined, { 'retry-after': '3' }, 3000],
    [{ parameters: { retry_after: -1 } }, {}, 1000],
    [{ parameters: { retry_after: 1e308 } }, {}, 86_400_000],
  ])('pauses the chat on a 429 with %j %j', (body, headers, delayMs) => {
    expect(telegram.classify(429, body, { headers })).toEqual({
      kind: 'throttled',
      scope: 'undisclosed',
      delayMs,
    });
  });

  it.each([
    [401, 'Unauthorized', 'unauthorized', 'invalid_token'],
    [400, 'Logged out', 'unauthorized', 'logged_out'],
    [404, 'Not Found', 'failed', 'api_not_found'],
    [403, 'Forbidden: bot was blocked by the user', 'rejected', 'blocked_by_user'],
    [403, 'Forbidden: bot was kicked from the group chat', 'rejected', 'removed_from_chat'],
    [400, 'Bad Request: chat not found', 'rejected', 'chat_not_found'],
    [400, 'Bad Request: have no rights to send a message', 'rejected', 'missing_permission'],
    [400, 'Bad Request: BUTTON_DATA_INVALID', 'rejected', 'invalid_button'],
    [400, 'Bad Request: something new', 'rejected', 'platform_refused'],
    [502, 'Bad Gateway', 'unconfirmed', 'platform_error'],
  ])('%i %s', (status, description, kind, reason) => {
    expect(telegram.classify(status, { ok: false, error_code: status, description })).toEqual({
      kind,
      reason,
      detail: `HTTP ${status}: ${description}`,
    });
  });

  it.each([
    [200, 'unconfirmed'],
    [302, 'failed'],
    [413, 'rejected'],
    [504, 'unconfirmed'],
  ])('%i that is not JSON is %s', (status, kind) => {
    expect(telegram.classify(status, undefined).kind).toBe(kind);
  });

  it('names the new id of a migrated group', () => {
    expect(telegram.classify(400, { parameters: { migrate_to_chat_id: -1009 } })).toMatchObject({
      reason: 'chat_migrated',
      detail: expect.stringContaining('-1009'),
    });
  });

  it('keeps the detail short and free of the token', () => {
    const { detail } = telegram.classify(400, {
      description: `/bot123456:telegram-token/x ${'a '.repeat(9000)}`,
    });
    expect(detail).not.toContain('telegram-token');
    expect(detail.length).toBeLessThanOrEqual(400);
  });
});

it('limits the bot, the chat and a group, as the bot says or else as Telegram does', () => {
  expect(telegram.limits(to)).toMatchObject({
    bot: { perSecond: 30 },
    chat: { perSecond: 1 },
    group: undefined,
  });
  expect(telegram.limits({ chat_id: '-5' }).group.perMinute).toBe(20);
  const lifted = harness('telegram', {
    limits: { per_second: 7, per_chat_per_second: 8, per_group_per_minute: 9 },
  });
  expect(lifted.limits({ chat_id: '-5' })).toMatchObject({
    bot: { perSecond: 7 },
    chat: { perSecond: 8 },
    group: { perMinute: 9 },
  });
});

it('asks for the kinds that Telegram leaves out by default', () => {
  expect(TELEGRAM_ALLOWED_UPDATES).toEqual(
    expect.arrayContaining(['message', 'chat_member', 'message_reaction']),
  );
  expect(telegramRequest(telegram.bot, 'getUpdates', { timeout: 50 })).toMatchObject({
    path: '/bot123456:telegram-token/getUpdates',
    body: { timeout: 50 },
    repeatable: true,
  });
});
