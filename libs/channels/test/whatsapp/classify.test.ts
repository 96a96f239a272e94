import { createHmac } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { answerHandshake } from '../../src/index.js';
import { batch, change, chatMessage, deliveryStatus } from '../fixtures.js';
import { choices, harness, MESSAGE_ID, rowsOf } from '../support.js';

const whatsApp = harness('whatsapp');
const to = { chat_id: '15550001', account_id: '101' };
const single = (fields, contacts = []) => batch([change({ contacts, messages: [chatMessage(fields)] })]);

describe('classify', () => {
  it('reads the id of an accepted message', () => {
    expect(whatsApp.classify(200, { messages: [{ id: 'wamid.5' }] })).toEqual({
      kind: 'sent',
      platformMessageId: 'wamid.5',
    });
  });

  it.each([
    [130429, 0, 'bot', 1000],
    [4, 0, 'bot', 1000],
    [80007, 5000, 'bot', 300_000],
    [131056, 0, 'route', 1000],
    [131056, 1, 'route', 4000],
    [131056, 2, 'route', 16_000],
    [131056, 5000, 'route', 64_000],
  ])('waits on code %i after %i throttles', (code, throttles, scope, delayMs) => {
    expect(whatsApp.classify(400, { error: { code } }, { throttles })).toEqual({
      kind: 'throttled',
      scope,
      delayMs,
    });
  });

  it.each([
    [401, 0, 'unauthorized', 'invalid_token'],
    [403, 250, 'unauthorized', 'missing_permission'],
    [500, 131045, 'unauthorized', 'number_not_ready'],
    [503, 2, 'failed', 'platform_unavailable'],
    [400, 1, 'unconfirmed', 'platform_error'],
    [500, 999999, 'unconfirmed', 'platform_error'],
    [400, 131047, 'rejected', 'window_closed'],
    [400, 131026, 'rejected', 'user_unreachable'],
    [400, 999999, 'rejected', 'platform_refused'],
  ])('%i with code %i', (status, code, kind, reason) => {
    const error = { code, message: 'No', error_data: { details: 'Why' } };
    expect(whatsApp.classify(status, { error })).toEqual({
      kind,
      reason,
      detail: `HTTP ${status}: code ${code}: No: Why`,
    });
  });

  it('does not repeat a token that Meta quotes', () => {
    const error = { code: 190, message: 'Malformed access token acme-token' };
    expect(whatsApp.classify(401, { error }).detail).not.toContain('acme-token');
  });
});

it('limits each number, and each pair of number and user', () => {
  expect(whatsApp.limits(to)).toMatchObject({
    bot: { key: '101', perSecond: 80 },
    chat: { perSecond: 1 / 6, burst: 40 },
  });
  expect(whatsApp.limits({ ...to, account_id: '102' }).chat.key).not.toBe(whatsApp.limits(to).chat.key);
  const lifted = harness('whatsapp', { limits: { per_second: 1000, per_chat_per_second: 9 } });
  expect(lifted.limits(to)).toMatchObject({ bot: { perSecond: 1000 }, chat: { perSecond: 9 } });
});
