import { describe, expect, it } from 'vitest';
import { through } from '../fixtures.js';
import { harness } from '../support.js';

const discord = harness('discord');
const channel = { chat_id: '1301' };

describe('classify', () => {
  it.each([
    ['0', 1250],
    ['3', undefined],
  ])('with %s requests left, rests for %s ms', (remaining, restMs) => {
    const headers = { 'x-ratelimit-remaining': remaining, 'x-ratelimit-reset-after': '1.25' };
    expect(discord.classify(200, { id: '9' }, { headers })).toEqual({
      kind: 'sent',
      platformMessageIds: ['9'],
      result: { id: '9' },
      restMs,
    });
  });

  it.each([
    [429, { retry_after: 0.5, global: true }, {}, 'bot', 500],
    [
      429,
      { retry_after: 1320 },
      { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset-after': '1' },
      'route',
      1_320_000,
    ],
    [429, undefined, { 'retry-after': '3600' }, 'bot', 3_600_000],
    [429, undefined, {}, 'bot', 60_000],
    [429, { code: 0, message: 'You are being blocked from accessing our API' }, {}, 'bot', 60_000],
    ...[20016, 20028, 20029, 40003, 40062, 30046].map((code) => [400, { code }, {}, 'route', 1000]),
  ])('waits after %i %j %j', (status, body, headers, scope, delayMs) => {
    expect(discord.classify(status, body, { headers })).toEqual({ kind: 'throttled', scope, delayMs });
  });

  it.each([
    [401, 0, channel, 'unauthorized', 'invalid_token'],
    [401, 0, through(0), 'rejected', 'interaction_expired'],
    [401, 50027, through(0), 'rejected', 'interaction_expired'],
    [404, 10015, through(120_000), 'rejected', 'interaction_unknown'],
    [404, 10062, through(0), 'expired', 'interaction_expired'],
    [400, 40060, through(0), 'expired', 'interaction_already_answered'],
    [400, 40094, through(0), 'rejected', 'follow_ups_exhausted'],
    ...[
      [401, [40001, 50014], 'unauthorized', 'invalid_token'],

      [404, [10003, 10004, 10013], 'rejected', 'chat_not_found', 'bar'],
      [403, [50001, 50013, 160002], 'rejected', 'missing_permission', 'cool'],
      [403, [50007, 50278], 'rejected', 'user_unreachable', 'bar'],
      [400, [50083, 160005], 'rejected', 'thread_closed'],
      [400, [50035, 50006, 50109], 'rejected', 'invalid_message'],
      [413, [40005, 50045], 'rejected', 'too_large'],
      [400, [200000, 240000], 'rejected', 'content_blocked'],
      [400, [99999], 'rejected', 'platform_refused'],
      [403, [40333], 'failed', 'blocked_by_cloudflare'],
      [503, [0, 130000], 'unconfirmed', 'platform_error'],
    ].flatMap(([status, codes, ...verdict]) => codes.map((code) => [status, code, channel, ...verdict])),
  ])('%i with code %i (%#)', (status, code, to, kind, reason, consequence) => {
    expect(discord.classify(status, { code, message: 'No' }, { to })).toEqual({
      kind,
      reason,
      consequence,
      detail: `HTTP ${status}: code ${code}: No`,
    });
  });

  it.each([
    ['a deletion', { content: { delete: '7' } }, undefined],
    ['a resend', { content: { text: 'hi', reply_to: '7' } }, undefined],
    ['the resend of a file', { content: { attachments: [{ data: 'aGk=', name: 'a.txt' }] } }, undefined],
    ['an edit', { content: { text: 'hi', edit: '7' } }, 'message_not_found'],
    [
      'a forward',
      { content: { native: { discord: { message_reference: { type: 1, message_id: '7' } } } } },
      'message_not_found',
    ],
    ['a follow-up', { to: through(0, false) }, 'message_not_found'],
    [
      'a call',
      { call: { method: 'POST', path: '/channels/1301/messages/7/crosspost' } },
      'message_not_found',
    ],
  ])('reads an unknown message after %s', (_, sent, reason) => {
    expect(discord.classify(404, { code: 10008 }, sent)).toMatchObject(
      reason ? { kind: 'rejected', reason } : { kind: 'sent', platformMessageIds: [] },
    );
  });

  it.each([
    [401, undefined, true],
    [403, undefined, true],
    [429, 'user', true],
    [429, 'shared', false],
    [404, undefined, false],
  ])('counts %i with scope %s towards a ban: %s', (status, scope, counts) => {
    expect(discord.adapter.isInvalidRequest({ status, headers: { 'x-ratelimit-scope': scope } })).toBe(
      counts,
    );
  });

  it('waits about ten seconds for a deferral to register, then gives up', () => {
    let waitedMs = 0;
    let outcome;
    for (let throttles = 0; throttles < 20; throttles++) {
      outcome = discord.classify(404, { code: 10015 }, { to: through(waitedMs), throttles });
      if (outcome.scope !== 'route') break;
      waitedMs += outcome.delayMs;
    }
    expect([outcome.kind, Math.round(waitedMs / 1000)]).toEqual(['rejected', 10]);
  });

  it('does not hold up a channel for an interaction whose deferral is long overdue', () => {
    const kindAfter = (throttles) =>
      discord.classify(404, { code: 10015 }, { to: through(20_000), throttles }).kind;
    expect([kindAfter(0), kindAfter(1)]).toEqual(['throttled', 'rejected']);
  });

  it("names the faulty fields but not the interaction's token", () => {
    const body = { code: 50035, message: 'at interaction-token', errors: { content: 'long' } };
    expect(discord.classify(400, body, { to: through(0) }).detail).toBe(
      'HTTP 400: code 50035: at [redacted]: {"content":"long"}',
    );
  });
});

it('limits channel messages, exempts interactions, and keeps their token out of keys', () => {
  expect(discord.limits(channel)).toMatchObject({ bot: { perSecond: 50 }, chat: undefined });
  expect(discord.limits(through(0)).bot.perSecond).toBeUndefined();
  expect(JSON.stringify(discord.limits(through(0)))).not.toContain('interaction-token');
  const slowed = harness('discord', { limits: { per_second: 7, per_chat_per_second: 2 } });
  expect(slowed.limits(channel)).toMatchObject({ bot: { perSecond: 7 }, chat: { perSecond: 2 } });
});
