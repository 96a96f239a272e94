import { describe, expect, it } from 'vitest';
import { check, configurationSchema, formatProblems, tenantSchema } from '#contracts';
import { mapSecrets, resolveTenants } from '#tenancy';

const http = { url: 'https://logic.example', secret: 'whsec_a2V5' };

function resolved(profile: object, tenant: object) {
  const [whole] = resolveTenants(
    configurationSchema.parse({
      handlers: [{ id: 'logic', ...http }],
      profiles: [{ id: 'shop', ...profile }],
      tenants: [{ id: 'acme', extends: 'shop', ...tenant }],
    }),
  );
  return whole;
}

describe('a tenant that extends a profile', () => {
  it('overrides it name by name, and replaces a message whole', () => {
    const whole = resolved(
      {
        messages: { es: { a: { text: 'A', format: 'markdown' }, b: 'B' } },
        limits: { inbound: { per_second: 1, per_day: 2 }, outbound: { per_day: 3 } },
        retention: { history_days: 4 },
        vars: { a: 'profile', b: true },
        loop_guard: 5,
      },
      {
        messages: { en: { a: 'en' }, es: { a: 'own' } },
        limits: { inbound: { per_day: 0 } },
        vars: { a: '' },
        loop_guard: 0,
      },
    );
    expect(whole).toEqual({
      id: 'acme',
      extends: 'shop',
      languages: ['es', 'en'],
      messages: { es: { a: { text: 'own' }, b: { text: 'B' } }, en: { a: { text: 'en' } } },
      routes: [],
      limits: { inbound: { per_second: 1, per_day: 0 }, outbound: { per_day: 3 } },
      retention: { history_days: 4 },
      vars: { a: '', b: 'true' },
      loop_guard: 0,
    });
  });

  it('offers only the languages that it lists', () => {
    const { messages } = resolved({ messages: { en: { a: 'A' }, es: { a: 'Á' } } }, { languages: 'es' });
    expect(Object.keys(messages)).toEqual(['es']);
  });

  it("trusts named handlers and its profile's URLs, and never its own", () => {
    const { routes } = resolved({ routes: [{ http }] }, { routes: [{ http }, { handler: 'logic' }] });
    expect(routes.map((route) => route.http?.isOperators)).toEqual([undefined, true, true]);
  });
});

describe("a tenant's document", () => {
  it.each<[object, string]>([
    [{ routes: [{ http: { ...http, isOperators: true } }] }, 'unknown key "isOperators"'],
    [{ routes: [{ http, handler: 'logic' }] }, 'cannot have both "http" and "handler"'],
    [{ routes: [{ http: { ...http, previous_secret: http.secret } }] }, 'overlap_until: is required'],
    [{ vars: { 'a.b': 'c' } }, 'must be a letter'],
    [{ vars: { a: { b: 'c' } } }, 'must be a text'],
    [
      { secrets: Object.fromEntries(Array.from({ length: 51 }, (_, index) => [`s${index}`, 'x'])) },
      'at most 50 names',
    ],
  ])('is refused: %#', (document, problem) => {
    const checked = check(tenantSchema, { id: 'acme', ...document });
    expect(checked.ok || formatProblems(checked.problems)).toContain(problem);
  });
});

it('maps every secret, each with its owner', () => {
  const overlap_until = '2030-01-01T00:00:00Z';
  const endpoint = { ...http, previous_secret: http.secret, overlap_until };
  const bot = { tenant: 'acme', overlap_until };
  const configuration = configurationSchema.parse({
    handlers: [{ id: 'logic', ...endpoint }],
    profiles: [{ id: 'shop', routes: [{ http: endpoint }] }],
    tenants: [{ id: 'acme', routes: [{ http: endpoint }], secrets: { stripe: 'planted' } }],
    bots: [
      {
        ...bot,
        id: 't',
        channel: 'telegram',
        token: '1:planted',
        webhook_secret: 'planted',
        previous_webhook_secret: 'planted',
      },
      {
        ...bot,
        id: 'w',
        channel: 'whatsapp',
        app_secret: 'planted',
        previous_app_secret: 'planted',
        verify_token: 'planted',
      },
    ],
  });
  const owners = new Map<string, string | null>();
  const mapped = mapSecrets(
    configuration,
    (_secret, owner, tenantId) => (owners.set(owner, tenantId), 'sealed'),
  );
  expect(JSON.stringify(mapped)).not.toMatch(/planted|whsec_/);
  expect(owners.size).toBe(13);
  expect([...owners.values()].filter((tenantId) => tenantId === null)).toHaveLength(4);
  // Stored ciphertexts are bound to this name.
  expect(owners.get('tenant acme, handler secret')).toBe('acme');
});

it("gives a profile's tenants the same routes, which are then compiled once", () => {
  const [one, other] = resolveTenants(
    configurationSchema.parse({
      handlers: [{ id: 'logic', ...http }],
      profiles: [{ id: 'shop', routes: [{ handler: 'logic' }] }],
      tenants: ['acme', 'globex'].map((id) => ({ id, extends: 'shop' })),
    }),
  );
  expect(one.routes[0]).toBe(other.routes[0]);
});
