import { describe, expect, it } from 'vitest';
import { TELEGRAM_ALLOWED_UPDATES, telegramRequest } from '../../src/index.js';
import { ana, forum, privateChat, update } from '../fixtures.js';
import { harness, rowsOf } from '../support.js';

const telegram = harness('telegram');
const to = { chat_id: '42' };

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
