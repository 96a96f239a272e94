import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { check, configurationSchema, formatPath } from '#contracts';

const SECRET = 'whsec_c2VjcmV0c2VjcmV0';
const telegram = { id: 't', channel: 'telegram', tenant: 'acme', token: '1:abc', webhook_secret: 'hook' };
const discord = {
  id: 'd',
  channel: 'discord',
  tenant: 'acme',
  application_id: '11',
  public_key: 'a'.repeat(64),
  token: 'abc',
};
const number = { phone_number_id: '1', access_token: 'abc' };
const whatsApp = {
  id: 'w',
  channel: 'whatsapp',
  tenant: 'acme',
  app_secret: 's',
  verify_token: 'v',
  numbers: [number],
};
const reply = { text: 'hi' };

const complete = {
  tenants: [
    {
      id: 'acme',
      languages: ['EN', 'es_MX'],
      messages: {
        en: { welcome: 'Hello {{user.name}}' },
        'es-MX': { welcome: { text: 'Hola', buttons: [[{ label: 'Sí', value: 1 }]] } },
      },
      routes: [
        { name: 'start', when: { command: '/Start', channel: 'Telegram' }, reply: { message: 'welcome' } },
        { when: { type: ['message'], text: '^hi', button: 'buy*' }, reply },
        {
          http: { url: 'https://example.test/events', secret: `${SECRET}\n` },
          concurrency: 2,
          retry: { attempts: 3 },
        },
      ],
    },
  ],
  bots: [
    { ...telegram, channel: ' Telegram', limits: { per_second: 0.5 } },
    { ...discord, guilds: { 12: 'acme' } },
    whatsApp,
  ],
};

const withRoutes = (...routes) => ({ tenants: [{ id: 'acme', routes }] });

function parse(document) {
  return configurationSchema.parse(document);
}

function problemsOf(document) {
  const checked = check(configurationSchema, document);
  return checked.ok ? [] : checked.problems.map(({ path, message }) => `${formatPath(path)}: ${message}`);
}

describe('a valid configuration', () => {
  it('is normalised and given its defaults', () => {
    const { tenants, bots } = parse(complete);
    expect(tenants[0].languages).toEqual(['en', 'es-mx']);
    expect(tenants[0].routes[0].when).toEqual({ command: ['start'], channel: ['telegram'] });
    expect(tenants[0].routes[2]).toMatchObject({
      http: { secret: SECRET, timeout_ms: 60_000 },
      retry: { attempts: 3, initial_delay_ms: 500 },
    });
    expect(bots[0]).toMatchObject({ channel: 'telegram', mode: 'webhook', group_conversations: 'per_user' });
  });

  it('takes a key with no value as left out', () => {
    const empty = {
      tenants: [
        { id: 'a', languages: null, messages: null, routes: null },
        { id: 'b', messages: { en: null }, routes: [{ when: null, http: null, retry: null, reply }] },
      ],
      bots: [
        { ...whatsApp, limits: null, numbers: null },
        { ...telegram, mode: null, limits: { per_second: null } },
      ],
    };
    const omitted = {
      tenants: [{ id: 'a' }, { id: 'b', messages: { en: {} }, routes: [{ reply }] }],
      bots: [{ ...whatsApp, numbers: [] }, telegram],
    };
    expect(parse(empty)).toStrictEqual(parse(omitted));
  });
});

describe('a mistake', () => {
  it.each([
    [{ tenants: { id: 'a' } }, 'tenants: must be a list'],
    [{ tenants: ['a'] }, 'tenants[0]: must hold keys, such as "id"'],
    [{ tenants: [{ id: null }] }, 'tenants[0].id: is required'],
    [{ tenants: [{ id: 'a', rotues: null }] }, 'unknown key "rotues"; did you mean "routes"?'],
    [{ tenants: [{ id: 'a', messages: { es_MX: {}, 'es-mx': {} } }] }, '"es-mx" is listed twice'],
    [{ tenants: [{ id: 'a', languages: 'en', messages: { es: {} } }] }, '"es" is not in "languages"'],
    [withRoutes({ when: { text: null }, reply }), 'when.text: is empty'],
    [withRoutes({ reply: { text: '{{usr.name}}' } }), 'did you mean "user"?'],
    [withRoutes({ reply: { ...reply, format: 'markdwn' } }), 'did you mean "markdown"?'],
    [
      withRoutes({ reply: { ...reply, buttons: [], list: { items: [{ label: 'a', value: 'a' }] } } }),
      'list: cannot be given with "buttons"',
    ],
    [withRoutes({ reply: { ...reply, send_at: '2030-01-31T08:00:00Z' } }), 'use "remind" with "in_seconds"'],
    [withRoutes({ remind: { ...reply, in_seconds: 1, expires_at: 'noon' } }), 'with "max_late_seconds"'],
    [withRoutes({ drop_in: {}, reply }), '"drop_in" stands alone'],
    [withRoutes({ drop_in: { url: 'https://a:b@bot.example' } }), 'must not hold a user or password'],
    [withRoutes({ when: { channel: 'discord' }, drop_in: {} }), "cannot hand over Discord's events"],
    [withRoutes({ when: { channel: 'whatsapp' }, drop_in: {} }), 'needs a "url" for WhatsApp'],
    [withRoutes({ when: { channel: 'telegram' }, drop_in: { url: 'https://a.example' } }), 'with setWebhook'],
    [withRoutes({ when: { type: 'ticket' }, drop_in: {} }), 'no platform sends "ticket" events'],
    [withRoutes({ reply: null }), 'needs an action'],
    [withRoutes({ reply, concurrency: 0 }), 'must be a whole number from 1 to 10000'],
    [withRoutes({ name: 'a', reply }, { name: 'a', reply }), 'routes[1].name: "a" is listed twice'],
    [{ bots: [{ ...telegram, channel: 'telegrm' }] }, 'did you mean "telegram"?'],
    [{ bots: [{ ...telegram, webhook_secret: null }] }, 'webhook_secret: is required unless'],
    [{ bots: [{ ...discord, guilds: null }] }, 'guilds: must map guild ids to tenants'],
    [{ bots: [{ ...discord, application_id: 2 ** 60 }] }, 'would lose digits'],
    [{ bots: [{ ...whatsApp, numbers: [number, number] }] }, 'phone_number_id: "1" is listed twice'],
  ])('in %j is named', (document, expected) => {
    expect(problemsOf(document)).toEqual([expect.stringContaining(expected)]);
  });

  it('does not hide the others', () => {
    const routes = [null, { when: { text: null, comand: 'a' }, reply }, { reply: { message: 'welcom' } }];
    const tenants = [{ id: 'a', messages: { en: { welcome: 'Hi' } }, routes }, { id: 'a' }];
    expect(problemsOf({ tenants }).map((problem) => problem.split(':')[0])).toEqual([
      'tenants[0].routes[0]',
      'tenants[0].routes[1].when.text',
      'tenants[0].routes[1].when.comand',
      'tenants[0].routes[2].reply.message',
      'tenants[1].id',
    ]);
  });
});

function pathsIn(value, path = []) {
  if (typeof value !== 'object') return [];
  return Object.entries(value).flatMap(([key, child]) => [[...path, key], ...pathsIn(child, [...path, key])]);
}

it('refuses any change without throwing, or parses it to a value that parses to itself', () => {
  const anyValue = fc.oneof(
    fc.constantFrom(null, [], {}, 1, 'İ'.repeat(64), ' En '),
    fc.jsonValue({ maxDepth: 2 }),
  );
  const survivesChange = fc.property(fc.constantFrom(...pathsIn(complete)), anyValue, (path, value) => {
    const document = structuredClone(complete);
    path.slice(0, -1).reduce((parent, key) => parent[key], document)[path.at(-1)] = value;
    const stored = JSON.stringify(configurationSchema.safeParse(document).data ?? parse(complete));
    expect(JSON.stringify(parse(JSON.parse(stored)))).toBe(stored);
  });
  fc.assert(survivesChange, { seed: 1273105451, numRuns: 500 });
});
