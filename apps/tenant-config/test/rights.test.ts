import { describe, expect, it } from 'vitest';
import { configurationSchema } from '#contracts';
import { overlay } from '../src/configuration/merge.js';
import { KEY_BOUNDS, refuseOverreach } from '../src/tenancy/rights.js';

const telegram = (id: string, token: string, more = {}) => ({
  id,
  channel: 'telegram',
  tenant: 'acme',
  token,
  mode: 'polling',
  ...more,
});
const discord = (id: string, application_id: string, more = {}) => ({
  id,
  channel: 'discord',
  tenant: 'acme',
  application_id,
  public_key: 'a'.repeat(64),
  token: 't',
  ...more,
});
const whatsapp = (id: string, number: object, more = {}) => ({
  id,
  channel: 'whatsapp',
  tenant: 'acme',
  app_secret: 's',
  verify_token: 'v',
  numbers: [{ access_token: 't', ...number }],
  ...more,
});
const many = <Item>(length: number, make: (index: number) => Item) =>
  Array.from({ length }, (_, index) => make(index));

const acme = { id: 'acme', extends: 'basic', limits: { outbound: { per_day: 5 } } };
const granted = { api_root: 'https://bots.example', limits: { per_second: 100 } };
const shared = discord('shared', '20', { guilds: { 1: 'acme', 2: 'globex' } });
const current = configurationSchema.parse({
  profiles: [{ id: 'basic' }, { id: 'gold' }],
  tenants: [acme, { id: 'globex' }],
  bots: [
    telegram('own', '10:a', granted),
    shared,
    telegram('globex-telegram', '11:a', { tenant: 'globex' }),
    discord('globex-discord', '21', { tenant: 'globex' }),
    whatsapp('globex-whatsapp', { phone_number_id: '31', business_account_id: '91' }, { tenant: 'globex' }),
  ],
});

function attempt(given: object, tenantId: string | undefined): string {
  try {
    refuseOverreach({ tenantId }, current, overlay(current, configurationSchema.parse(given)));
    return 'allowed';
  } catch (error) {
    return (error as Error).message;
  }
}

describe("a tenant's key", () => {
  it.each<[string, object]>([
    [
      'its routes and vars',
      { tenants: [{ ...acme, routes: [{ reply: { text: 'hi' } }], vars: { a: 'b' } }] },
    ],
    [
      "a new bot at the platform's limits",
      { bots: [telegram('new', '12:a', { limits: { per_second: 30 } })] },
    ],
    ['the token of a bot that the operator gave more', { bots: [telegram('own', '10:b', granted)] }],
    ['a guild of its own bot', { bots: [discord('new', '22', { guilds: { 2: 'acme' } })] }],
    [
      'its routes to name ten queues, twice each',
      { tenants: [{ ...acme, routes: many(20, (index) => ({ queue: { name: `q${index % 10}` } })) }] },
    ],
    ['nothing, by repeating a shared bot', { bots: [shared] }],
  ])('may change %s', (_name, given) => {
    expect(attempt(given, 'acme')).toBe('allowed');
  });

  it.each<[string, object, string]>([
    ['its limits', { tenants: [{ ...acme, limits: {} }] }, '"limits"'],
    ['its profile', { tenants: [{ ...acme, extends: 'gold' }] }, '"extends"'],
    ['its suspension', { tenants: [{ ...acme, suspended: true }] }, '"suspended"'],
    ['its retention', { tenants: [{ ...acme, retention: { history_days: 9 } }] }, '"retention"'],
    ['a new tenant', { tenants: [{ id: 'new' }] }, 'create or remove none'],
    ['another tenant', { tenants: [{ id: 'globex', vars: { a: 'b' } }] }, 'its own tenant'],
    ['a profile', { profiles: [{ id: 'basic', loop_guard: 0 }] }, 'profiles, handlers and'],
    ['a shared queue', { queues: [{ id: 'orders' }] }, 'shared queues'],
    ['whether it is observed', { tenants: [{ ...acme, observed: true }] }, '"observed"'],
    [
      'its routes to name eleven queues',
      { tenants: [{ ...acme, routes: many(11, (index) => ({ queue: { name: `q${index}` } })) }] },
      'over 10 queues',
    ],
    ["another's bot id", { bots: [telegram('globex-telegram', '12:a')] }, 'id is taken'],
    ["another's Telegram bot, by any token", { bots: [telegram('new', '011:b')] }, 'Telegram bot is taken'],
    ["another's application", { bots: [discord('new', '21')] }, 'application is taken'],
    ["a shared bot's application", { bots: [discord('new', '20')] }, 'application is taken'],
    ["another's number", { bots: [whatsapp('new', { phone_number_id: '31' })] }, 'number is taken'],
    [
      "another's business account",
      { bots: [whatsapp('new', { phone_number_id: '32', business_account_id: '91' })] },
      'account is taken',
    ],
    ["another's guild", { bots: [{ ...shared, guilds: { 1: 'acme', 2: 'acme' } }] }, 'shared bot'],
    ["a shared bot's limits", { bots: [{ ...shared, limits: { per_second: 1 } }] }, 'shared bot'],
    [
      'a guild for another',
      { bots: [discord('new', '22', { guilds: { 3: 'globex' } })] },
      'no tenant but acme',
    ],
    [
      'a number for another',
      { bots: [whatsapp('new', { phone_number_id: '32', tenant: 'nobody' })] },
      'no tenant but acme',
    ],
    [
      "more than Telegram's rate",
      { bots: [telegram('new', '12:a', { limits: { per_group_per_minute: 21 } })] },
      'over 20',
    ],
    [
      'more than it was given',
      { bots: [telegram('own', '10:a', { ...granted, limits: { per_second: 101 } })] },
      'per_second',
    ],
    ['an API root', { bots: [telegram('new', '12:a', { api_root: granted.api_root })] }, '"api_root"'],
    [
      'its API root for another platform',
      { bots: [discord('own', '22', { api_root: granted.api_root })] },
      '"api_root"',
    ],
    ['shards', { bots: [discord('new', '22', { shards: 1000 })] }, '"shards"'],
    [
      'too many bots',
      { bots: many(KEY_BOUNDS.bots, (index) => telegram(`new-${index}`, `${100 + index}:a`)) },
      'over 20 bots',
    ],
    [
      'too many guilds',
      {
        bots: [
          discord('new', '22', { guilds: Object.fromEntries(many(101, (index) => [index + 1, 'acme'])) }),
        ],
      },
      'over 100 guilds',
    ],
    [
      'too much text',
      { tenants: [{ ...acme, routes: many(5, () => ({ reply: { text: 'x'.repeat(60_000) } })) }] },
      'bytes of JSON',
    ],
  ])('is refused %s, which the operator is not', (_name, given, reason) => {
    expect(attempt(given, 'acme')).toContain(reason);
    expect(attempt(given, 'acme')).not.toContain('globex');
    expect(attempt(given, undefined)).toBe('allowed');
  });
});
