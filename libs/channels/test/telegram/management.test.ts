import { expect, it } from 'vitest';
import {
  diagnoseTelegramToken,
  diagnoseTelegramUpdates,
  getWebhookInfo,
  TELEGRAM_ALLOWED_UPDATES,
  troubleOfWebhook,
} from '#channels';
import type { TelegramBot } from '#contracts';

const bot = { id: 'shop', channel: 'telegram', mode: 'webhook', token: '123456:secret-part' } as TelegramBot;
const publicUrl = 'https://bots.example/';
const ours = 'https://bots.example/webhooks/telegram/shop';
const theirs = `https://other.example/bot${bot.token}`;
const nowMs = 1_800_000_000_000;
const failed = (agoMs: number) => ({
  pendingCount: 3,
  lastError: { atMs: nowMs - agoMs, message: 'Connection refused' },
});

it.each<[object, object, string | undefined]>([
  [{ url: ours }, { publicUrl }, undefined],
  [{ url: '' }, {}, 'missing'],
  [{ url: '' }, { seen: 'some' }, 'removed'],
  [{ url: theirs }, { publicUrl }, 'replaced'],
  [{ url: theirs }, { seen: 'ours' }, 'replaced'],
  [{ url: theirs }, { seen: 'some' }, undefined],
  [{ url: 'https://moved.example/webhooks/telegram/shop' }, { seen: 'ours' }, undefined],
  [{ url: ours, ...failed(1000) }, {}, 'undelivered'],
  [{ url: ours, ...failed(1000), pendingCount: 0 }, {}, undefined],
  [{ url: ours, ...failed(3_600_000) }, {}, undefined],
])('finds in %j, given %j: %s', (info, context, reason) => {
  const trouble = troubleOfWebhook(
    bot,
    { url: '', pendingCount: 0, ...info },
    { publicUrl: undefined, seen: 'none', nowMs, ...context },
  );
  expect(trouble?.reason).toBe(reason);
  expect(trouble?.detail ?? '').not.toContain('secret-part');
});

it.each<[string, object, string[]]>([
  ['webhook', {}, []],
  ['webhook', { url: theirs }, ['warning webhook']],
  ['webhook', failed(1000), ['problem deliveries']],
  ['webhook', failed(3_600_000), ['warning deliveries']],
  ['webhook', { allowedUpdates: undefined }, ['warning allowed updates']],
  ['webhook', { allowedUpdates: ['poll'] }, ['problem allowed updates']],
  ['webhook', { pendingCount: 500 }, ['warning pending updates']],
  ['polling', {}, ['problem polling']],
  ['polling', { url: '' }, []],
])('checks %s mode with %j', (mode, info, expected) => {
  const value = { url: ours, pendingCount: 0, allowedUpdates: [...TELEGRAM_ALLOWED_UPDATES], ...info };
  const findings = diagnoseTelegramUpdates(
    { ...bot, mode } as TelegramBot,
    { ok: true, value },
    { publicUrl: undefined, seen: 'none', nowMs },
  );
  expect(findings.filter(({ fix }) => fix).map(({ status, subject }) => `${status} ${subject}`)).toEqual(
    expected,
  );
});

it('finds a token that is configured twice, and privacy mode', () => {
  const me = { ok: true as const, value: { username: 'shop_bot', joinsGroups: true, readsGroups: false } };
  expect(diagnoseTelegramToken(me, ['twin']).map(({ status }) => status)).toEqual(['problem', 'warning']);
});

it.each([
  [200, { ok: true, result: true }, { kind: 'unavailable' }],
  [404, undefined, { kind: 'unavailable' }],
  [
    404,
    { ok: false, description: `no /bot${bot.token}` },
    { kind: 'refused', detail: 'HTTP 404: no /bot[redacted]' },
  ],
  [401, { ok: false }, { kind: 'unauthorized' }],
  [400, { ok: false, description: 'Logged out' }, { kind: 'unauthorized' }],
  [429, { ok: false, parameters: { retry_after: 7 } }, { kind: 'throttled', retryAfterMs: 7000 }],
])('does not take %i %j for a removed webhook', (status, body, denial) => {
  expect(getWebhookInfo(bot).read({ status, headers: {}, body })).toMatchObject(denial);
});
