import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { SCOPES } from '#contracts';
import { ROUTES as SERVED } from './deploy/routes.js';
import { DOCUMENT, faultsOf, type Request, type Route, ROUTES } from './isolation/document.js';
import { MARK } from './isolation/seed.js';
import { holdingsOf, populate } from './isolation/victim.js';
import { useInstallation } from './support/fixture.js';
import { ONE_PROCESS } from './support/installation.js';
import { untilSteady } from './support/until.js';

const context = useInstallation(ONE_PROCESS, () => ({ RELEVO_TRUSTED_PROXIES: '127.0.0.1/32' }));

const GUARDED = ROUTES.filter(({ isPublic }) => !isPublic);
/** The operator's own writes would remove the victim, and only `relevo up` has a playground. */
const USABLE = GUARDED.filter(
  ({ scopes, method, path }) => scopes.length > 0 || (method === 'GET' && !path.startsWith('/v1/playground')),
);

let victim: Awaited<ReturnType<typeof populate>>;
let ids: string[];
let intruderKey: string;
let addresses = 0;

beforeAll(async () => {
  victim = await populate(context.relevo);
  ids = ['acme', ...victim.privateIds, ...victim.sharedIds];
  intruderKey = (await context.relevo.keyFor('globex', [...SCOPES])).key;
});

/** Each request comes from an address of its own, so that no refusal is merely the limit on failed sign-ins. */
async function send({ method, path, body }: Request, token?: string) {
  const response = await fetch(context.relevo.processes[0].url + path, {
    method,
    headers: {
      'x-forwarded-for': `2001:db8:${(++addresses).toString(16)}::1`,
      ...(token && { authorization: `Bearer ${token}` }),
    },
    body: body === undefined ? undefined : JSON.stringify(body),
  });
  return { status: response.status, text: await response.text(), type: response.headers.get('content-type') };
}

/** What an answer tells of acme that the request did not. */
function leaksIn(answer: string, request: Request) {
  const asked = decodeURIComponent(JSON.stringify(request));
  return [MARK, 'acme', 'landlord', ...victim.privateIds].filter(
    (word) => answer.includes(word) && !asked.includes(word),
  );
}

async function expectUnchangedBy(walk: () => Promise<void>) {
  const look = async () => ({
    rows: await holdingsOf(context.relevo),
    sent: victim.bots.map(({ sentCount }) => sentCount),
  });
  const before = await look();
  await walk();
  expect(await look()).toEqual(before);
}

describe('the OpenAPI document', () => {
  it('has every route that a service has', () => {
    const shapeOf = ({ method, path }) => `${method} ${path.replace(/:\w+|\{\w+\}|\*/g, '_')}`;
    expect(ROUTES.map(shapeOf).sort()).toEqual(
      [...SERVED.map(shapeOf), 'GET /healthz', 'GET /readyz'].sort(),
    );
  });

  it('opens under /v1 only what tells of no tenant', () => {
    const open = ROUTES.filter(({ isPublic, path }) => isPublic && path.startsWith('/v1'));
    expect(open.map(({ name }) => name)).toEqual(['GET /v1/config/schema.json']);
  });

  it('gives each body an example that fits its schema', () => {
    const faults = GUARDED.flatMap(({ name, body }) => {
      const fault = body && (body.example === undefined ? 'no example' : faultsOf(body.schema, body.example));
      return fault ? `${name}: ${fault}` : [];
    });
    expect(faults).toEqual([]);
  });

  it('is served, with a page that may reach no other host', async () => {
    expect(JSON.parse((await send({ method: 'GET', path: '/v1/docs/json' })).text)).toEqual(DOCUMENT);
    const page = await fetch(`${context.relevo.processes[0].url}/v1/docs`);
    expect(page.headers.get('content-security-policy')).toContain("default-src 'self'");
    const files = [...(await page.text()).matchAll(/(?:src|href)="([^"]+)"/g)].map(
      ([, file]) => new URL(file, page.url),
    );
    expect(files.length).toBeGreaterThan(0);
    for (const file of files)
      expect((await send({ method: 'GET', path: file.pathname })).status, `${file.href}`).toBe(200);
  });
});

it(
  "shows another tenant's key nothing by any filter of a list, though its owner finds things by them",
  { timeout: 600_000 },
  async () => {
    const fruitful = new Set<string>();
    for (const request of GUARDED.flatMap((route) => route.searches([...ids, ...victim.traceIds, '42']))) {
      const [own, other] = await Promise.all([send(request, victim.owner.key), send(request, intruderKey)]);
      if (own.status === 200 && JSON.parse(own.text).data?.length > 0)
        fruitful.add(request.path.split('=')[0]);
      expect(other.status, `${request.path}`).toBeLessThan(500);
      expect(leaksIn(other.text, request), `${request.path}: ${other.text}`).toEqual([]);
    }
    expect([...fruitful]).toEqual(
      expect.arrayContaining([
        ...['events', 'messages', 'calls'].flatMap((list) =>
          ['id', 'trace_id', 'chat_id'].map((filter) => `/v1/${list}?${filter}`),
        ),
        '/v1/conversations?chat_id',
        '/v1/dead-letters?trace_id',
        '/v1/templates?bot_id',
        '/v1/audit?target',
      ]),
    );
  },
);

/** Without this, the refusals could be of requests that would have failed anyway. */
function itWorksForItsOwner(route: Route) {
  it('takes one of the same requests from whoever may make it, and answers as described', async () => {
    const token = route.scopes.length > 0 ? victim.owner.key : context.relevo.env.RELEVO_ADMIN_TOKEN;
    const refusals = new Map<number, string>();
    for (const request of route.requests(ids)) {
      const { status, text, type } = await send(request, token);
      if (status >= 300) {
        refusals.set(status, `${request.path}: ${text}`);
        continue;
      }
      const schema = type?.startsWith('application/json') && route.answerSchemaFor(status);
      expect(DOCUMENT.paths[route.path][route.method.toLowerCase()].responses).toHaveProperty(`${status}`);
      return expect(schema ? faultsOf(schema, JSON.parse(text)) : undefined).toBeUndefined();
    }
    const seen = [...refusals.values()].join('\n');
    expect.fail(`None went through; give acme what this route acts on, in victim.ts.\n${seen}`);
  });
}

// Before the intruder, who could take the names in the examples.
describe('what creates something', () => {
  describe.each(USABLE.filter(({ creates }) => creates))('$name', (route) => {
    itWorksForItsOwner(route);
  });

  // Work that goes on after an answer must not be blamed on the intruder.
  afterAll(() => untilSteady("acme's rows", () => holdingsOf(context.relevo)));
});

describe.each(GUARDED)('$name', (route) => {
  it('refuses no key, a wrong key and too weak a scope', async () => {
    const tries: [string | undefined, number][] = [
      [undefined, 401],
      [`rlv1_${'A'.repeat(43)}`, 401],
    ];
    // No key is too weak for a route that takes any scope.
    if (route.otherScopes.length > 0)
      tries.push([(await context.relevo.keyFor('acme', route.otherScopes)).key, 403]);
    const requests = route.requests(ids);
    expect(requests).not.toEqual([]);
    await expectUnchangedBy(async () => {
      for (const request of requests.slice(0, 3)) {
        for (const [token, status] of tries) {
          const answer = await send(request, token);
          expect({ status: answer.status, leaks: leaksIn(answer.text, request) }, `${request.path}`).toEqual({
            status,
            leaks: [],
          });
        }
      }
    });
  });

  it("tells another tenant's key nothing, and changes nothing for it", () =>
    expectUnchangedBy(async () => {
      // In acme's name, and in its own with acme's ids.
      const inOwnName = route.namesWhatItMakes ? [] : route.requests(ids, 'globex');
      for (const request of [...route.requests(ids), ...inOwnName]) {
        const { status, text } = await send(request, intruderKey);
        expect(leaksIn(text, request), `${request.path}: ${text}`).toEqual([]);
        expect(status, `${request.path}: ${text}`).toBeLessThan(500);

        const uuid = /[\da-f-]{36}/.exec(request.path)?.[0];
        if (!uuid) continue;
        const unknownId = uuid.slice(0, 24) + randomUUID().slice(24);
        const unknown = await send({ ...request, path: request.path.replace(uuid, unknownId) }, intruderKey);
        expect({ status, text }, `${request.path} must look as if it did not exist`).toEqual({
          status: unknown.status,
          text: unknown.text.replaceAll(unknownId, uuid),
        });
      }
    }));
});

/** Reading first and removing last, parts before their owners, so that each route still finds what it acts on. */
function inSafeOrder(routes: Route[]) {
  const rankOf = ({ method, path }) => {
    if (method === 'GET') return 0;
    if (method !== 'DELETE' && !/discard|eras|\/retry$/.test(path)) return 1;
    return (/^\/v1\/(bots|tenants|keys)/.test(path) ? 200 : 100) - path.split('/').length;
  };
  return routes.toSorted((a, b) => rankOf(a) - rankOf(b));
}

describe.each(inSafeOrder(USABLE.filter(({ creates }) => !creates)))('$name', (route) => {
  itWorksForItsOwner(route);
});
