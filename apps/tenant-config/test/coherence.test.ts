import { describe, expect, it } from 'vitest';
import { configurationSchema, formatProblems } from '#contracts';
import { overlay } from '../src/configuration/merge.js';
import { problemsIn, warningsOn } from '../src/tenancy/coherence.js';

const telegram = (id: string, token: string, tenant = 'acme') => ({
  id,
  channel: 'telegram',
  tenant,
  token,
  mode: 'polling',
});
const handler = { id: 'logic', url: 'https://logic.example', secret: 'whsec_a2V5' };
const says = (message: string, more = {}) => ({ reply: { message }, ...more });
const profile = {
  id: 'shop',
  routes: [says('welcome', { name: 'greet' })],
  vars: { big: 'x'.repeat(10_000) },
};
const acme = { id: 'acme', extends: 'shop', messages: { en: { welcome: 'Hi' } } };

const current = configurationSchema.parse({
  handlers: [handler, { ...handler, id: 'premium', tenants: [] }],
  queues: [{ id: 'jobs' }, { id: 'closed', tenants: [] }],
  profiles: [profile],
  tenants: [acme, { id: 'globex', routes: [{ handler: 'logic' }, { queue: { shared: 'jobs' } }] }],
  bots: [telegram('twin-1', '1:a'), telegram('twin-2', '1:a'), telegram('globex-bot', '2:a', 'globex')],
});

function edited(document: object) {
  const given = configurationSchema.parse(document);
  return { given, next: overlay(current, given) };
}

describe('an edit', () => {
  it.each<[object, string]>([
    [
      { tenants: [{ ...acme, extends: 'shp' }] },
      'tenants[0].extends: there is no profile "shp"; did you mean "shop"?',
    ],
    [
      { tenants: [{ ...acme, routes: [says('bye')] }] },
      'tenants[0].routes[0].reply.message: no message "bye" in the fallback language "en"',
    ],
    [
      { tenants: [{ ...acme, messages: {} }] },
      `tenants[0].messages: for the profile's routes[0], no message "welcome" in the fallback language "en"`,
    ],
    [
      { profiles: [{ ...profile, routes: [says('bye')] }] },
      'profiles[0].routes[0].reply.message: for the tenant "acme", no message "bye" in the fallback language "en"',
    ],
    [
      { tenants: [{ ...acme, routes: [says('welcome', { name: 'greet' })] }] },
      'tenants[0].routes[0].name: the profile has a route "greet" too',
    ],
    [
      { tenants: [{ ...acme, routes: Array(200).fill(says('welcome')) }] },
      "tenants[0].routes: with the profile's, must have at most 200 items",
    ],
    [
      { tenants: [{ ...acme, vars: { more: 'x'.repeat(10_000) } }] },
      "tenants[0].vars: with the profile's, must be at most 16384 bytes as JSON",
    ],
    [
      { tenants: [{ ...acme, routes: [{ handler: 'premium' }] }] },
      'tenants[0].routes[0].handler: there is no handler "premium" that this tenant may name',
    ],
    [
      { tenants: [{ ...acme, routes: [{ handler: 'premiun' }] }] },
      'tenants[0].routes[0].handler: there is no handler "premiun" that this tenant may name',
    ],
    [
      { handlers: [{ ...handler, tenants: ['acme'] }] },
      'handlers[0].tenants: the tenant "globex" still names "logic"',
    ],
    [
      { profiles: [{ id: 'new', routes: [{ handler: 'logik' }] }] },
      'profiles[0].routes[0].handler: there is no handler "logik"; did you mean "logic"?',
    ],
    [
      { tenants: [{ ...acme, routes: [{ queue: { shared: 'closed' } }] }] },
      'tenants[0].routes[0].queue.shared: there is no shared queue "closed" that this tenant may name',
    ],
    [
      { queues: [{ id: 'jobs', tenants: ['acme'] }] },
      'queues[0].tenants: the tenant "globex" still names "jobs"',
    ],
    [
      { profiles: [{ id: 'new', routes: [{ queue: { shared: 'job' } }] }] },
      'profiles[0].routes[0].queue.shared: there is no shared queue "job"; did you mean "jobs"?',
    ],
    [
      {
        profiles: [{ id: 'new', routes: [{ queue: { name: 'orders' } }] }],
        tenants: Array.from({ length: 999 }, (_, index) => ({ id: `t${index}`, extends: 'new' })),
      },
      'an installation may have at most 1000 queues, shared or not',
    ],
    [{ bots: [telegram('new', '2:b')] }, 'bots[0].token: the bot "globex-bot" has that Telegram bot already'],
    [
      { bots: [telegram('a', '3:a'), telegram('b', '3:a')] },
      'bots[1].token: the bot "a" has that Telegram bot already',
    ],
  ])('is refused with a path into what it gave: %#', (document, problems) => {
    expect(formatProblems(problemsIn(edited(document).next, current))).toBe(problems);
  });

  it.each<[string, object]>([
    ['keeps a clash that was stored before', { bots: [telegram('twin-2', '1:b')] }],
    ["swaps two bots' tokens", { bots: [telegram('globex-bot', '3:a', 'globex'), telegram('new', '2:a')] }],
    ['names a closed handler in a profile', { profiles: [{ id: 'shop', routes: [{ handler: 'premium' }] }] }],
  ])('is accepted when it %s', (_name, document) => {
    expect(problemsIn(edited(document).next, current)).toEqual([]);
  });

  it("is warned alike of another tenant's bot and of none, and of hiding its whole profile", () => {
    const routes = [says('welcome', { when: { bot: ['globex-bot', 'globex-bo'] } }), says('welcome')];
    const { given, next } = edited({ tenants: [{ ...acme, routes }] });
    expect(warningsOn(given, next).map(({ message }) => message)).toEqual([
      "come before the profile's routes, and leave nothing for them to match",
      'there is no bot "globex-bot" for this tenant',
      'there is no bot "globex-bo" for this tenant',
    ]);
  });
});
