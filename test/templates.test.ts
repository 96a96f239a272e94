import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { Broker } from '#broker';
import { shipAccountNotice, type WhatsAppBot } from '#contracts';
import { AccountFacts } from '../apps/outbound-sender/src/accounts/account-facts.js';
import type { WhatsAppApp } from '../apps/simulator/src/index.js';
import { credentialsOf, NO_LIMITS, range } from './support/bots.js';
import { SHARDS, withChannel } from './support/clean-slate.js';
import { useInstallation } from './support/fixture.js';
import { ONE_PROCESS } from './support/installation.js';
import { eraseTenant } from './support/privacy.js';
import { until } from './support/until.js';

const context = useInstallation(ONE_PROCESS);

const api = (method: string, path: string, body?: unknown) =>
  context.relevo.api(method, `/v1/templates${path}`, body);
const list = async (tenant: string, query = '') =>
  (await api('GET', `?tenant_id=${tenant}&limit=500&${query}`)).body.data;
const namesOf = (templates) => templates.map(({ name, language }) => `${name} ${language}`).sort();
const sync = (tenant_id: string) => api('POST', '/sync', { tenant_id });
const create = (tenant_id: string, name: string, more: object = {}) =>
  api('POST', '', {
    tenant_id,
    name,
    language: 'en-us',
    category: 'utility',
    components: [{ type: 'BODY', text: 'Hello' }],
    ...more,
  });
const expectShown = (tenant: string, name: string, wanted: object) =>
  expect.poll(async () => (await list(tenant, `name=${name}`))[0], { timeout: 10_000 }).toMatchObject(wanted);

/** An app whose first sync is over. */
async function addApp(...seeds: object[]) {
  const app = await context.relevo.addBot<WhatsAppApp>('whatsapp');
  for (const seed of seeds) app.templates.add({ name: 'order', ...seed });
  await sync(app.name);
  return app;
}

let lastSharedAccount = 880_000_000;

/** The app's owner and a guest, each with a number in one business account. */
async function addSharedApp() {
  const { relevo } = context;
  const businessAccountId = String(++lastSharedAccount);
  const app = relevo.simulate<WhatsAppApp>('whatsapp', {
    limits: false,
    numbers: [{ businessAccountId }, { businessAccountId }],
  });
  const [owner, guest] = [app.name, `${app.name}-guest`];
  const { numbers, ...credentials } = credentialsOf(app);
  app.templates.add({ name: 'hello_world' });
  await relevo.apply({
    tenants: [{ id: owner }, { id: guest }],
    bots: [
      {
        ...credentials,
        tenant: owner,
        limits: NO_LIMITS,
        numbers: [numbers[0], { ...numbers[1], tenant: guest }],
      },
    ],
  });
  return { app, owner, guest };
}

function publish(...lines: string[]) {
  return withChannel(context.relevo.urls.amqp, async (channel) => {
    channel.publish('relevo.accounts', 'shard.0', Buffer.from(lines.join('\n')), {
      contentType: 'application/x-ndjson',
    });
    await channel.checkQueue('relevo.accounts');
  });
}

function notice(app: WhatsAppApp, field: string, value: object, inSeconds = 0) {
  const { parcel } = shipAccountNotice({
    version: 1,
    id: randomUUID(),
    tenant_id: app.name,
    bot_id: app.name,
    business_account_id: app.numbers[0].businessAccountId,
    field,
    value: { message_template_name: 'order', message_template_language: 'en-US', ...value },
    at: new Date(Date.now() + inSeconds * 1000).toISOString(),
  });
  return JSON.stringify(parcel);
}

describe.concurrent('managing templates', () => {
  it('leaves a crowd of notices to a sync', async () => {
    const app = await addApp({});
    app.templates.add({ name: 'unannounced' });
    await publish(
      ...range(30).map((second) =>
        notice(app, 'message_template_quality_update', { new_quality_score: 'GREEN' }, second),
      ),
    );
    await expectShown(app.name, 'unannounced', { status: 'APPROVED' });
  });

  it('syncs every page when an account appears, and drops what Meta no longer has', async () => {
    const app = context.relevo.simulate<WhatsAppApp>('whatsapp');
    for (const index of range(230))
      app.templates.add({ name: `t${index}`, status: index < 3 ? 'PAUSED' : 'APPROVED' });
    await context.relevo.apply({
      tenants: [{ id: app.name }],
      bots: [{ ...credentialsOf(app), tenant: app.name }],
    });
    await until('they are synced', async () => (await list(app.name)).length === 230);
    expect(namesOf(await list(app.name, 'status=paused&language=en-us'))).toEqual([
      't0 en_US',
      't1 en_US',
      't2 en_US',
    ]);

    app.templates.remove({ name: 't7' });
    expect(await sync(app.name)).toMatchObject({ status: 200, body: { bot_id: app.name } });
    const first = (await api('GET', `?tenant_id=${app.name}&limit=200`)).body;
    const rest = (await api('GET', `?tenant_id=${app.name}&limit=200&cursor=${first.next_cursor}`)).body;
    expect(rest.next_cursor).toBeNull();
    expect(namesOf([...first.data, ...rest.data])).toEqual(namesOf(app.templates.list()));
  });

  it('keeps what it has when a sync fails, and says why', async () => {
    const app = await addApp({});
    app.revokeToken();
    expect(await sync(app.name)).toMatchObject({
      status: 502,
      body: { detail: expect.stringContaining('code 190') },
    });
    expect(await list(app.name)).toHaveLength(1);
    expect((await create(app.name, 'other')).body).toMatchObject({
      status: 502,
      detail: expect.stringContaining('access_token'),
    });
  });

  it('creates one, and deletes one language unless asked for all', async () => {
    const app = await addApp();
    const components = [
      {
        type: 'BODY',
        text: 'Hi {{name}} \0',
        example: { body_text_named_params: [{ param_name: 'name', example: 'Ana' }] },
      },
    ];
    const created = await create(app.name, 'order', { components });
    expect(created).toMatchObject({
      status: 201,
      body: {
        tenant_id: app.name,
        language: 'en_US',
        status: 'PENDING',
        category: 'UTILITY',
        parameter_format: 'NAMED',
        components,
      },
    });
    expect((await api('GET', `/${created.body.id}`)).body).toMatchObject({
      platform_id: app.templates.list()[0].id,
    });
    const spanish = await create(app.name, 'order', { language: 'es' });
    await create(app.name, 'order', { language: 'fr' });

    expect((await api('DELETE', `/${created.body.id}`)).status).toBe(204);
    expect(namesOf(app.templates.list())).toEqual(['order es', 'order fr']);
    expect((await api('GET', `/${created.body.id}`)).status).toBe(404);
    await api('DELETE', `/${spanish.body.id}?all_languages=true`);
    expect(app.templates.list()).toEqual([]);
    await until('none is left', async () => (await list(app.name)).length === 0);
  });

  it.each([
    [{ name: 'Order' }, 400, 'name: must be 1 to 512 lower-case'],
    [{ components: [{ type: 'BODY', text: 'Hi {{1}}' }] }, 400, 'Meta refused: HTTP 400: code 100'],
    [{ name: 'order' }, 409, 'exists in that language'],
    [{ business_account_id: '1' }, 404, 'no WhatsApp number'],
  ])('refuses to create %j', async (more, status, words) => {
    const app = await addApp({});
    expect((await create(app.name, 'fresh', more)).body).toMatchObject({
      status,
      detail: expect.stringContaining(words),
    });
  });

  it('keeps two tenants of one business account apart', async () => {
    const { app, owner, guest } = await addSharedApp();
    const { id } = (await create(guest, 'secret')).body;
    await sync(owner);
    expect(namesOf(await list(owner))).toEqual(['hello_world en_US']);
    expect(namesOf(await list(guest))).toEqual(['hello_world en_US', 'secret en_US']);
    for (const method of ['GET', 'DELETE'])
      expect((await api(method, `/${id}?tenant_id=${owner}`)).status).toBe(404);
    expect((await create(owner, 'secret', { language: 'es' })).status).toBe(409);

    const [shared] = await list(guest, 'name=hello_world');
    expect(shared).toMatchObject({ tenant_id: guest, shared: true });
    expect((await api('DELETE', `/${shared.id}?tenant_id=${guest}`)).status).toBe(403);
    expect((await create(guest, 'hello_world', { language: 'es' })).status).toBe(409);
    expect(app.templates.list()).toHaveLength(2);

    expect((await create(guest, 'refused', { components: [{ type: 'BODY' }] })).status).toBe(400);
    expect((await create(guest, 'refused')).status).toBe(201);
  });

  it("does not leave an erased tenant's templates to its neighbour", async () => {
    const { owner, guest } = await addSharedApp();
    await create(guest, 'secret');
    await eraseTenant(context.relevo, guest);
    await sync(owner);
    expect(namesOf(await list(owner))).toEqual(['hello_world en_US']);
    expect((await create(owner, 'secret', { language: 'es' })).status).toBe(409);
  });
});

describe('news of an account', () => {
  it('holds whatever its order, and passes what cannot be read to the dead letters', async () => {
    const app = await addApp({});
    app.revokeToken();
    const paused = notice(
      app,
      'message_template_status_update',
      { event: 'PAUSED', reason: 'LOW_QUALITY' },
      20,
    );
    await publish(
      paused,
      'not JSON',
      paused.replace('"field"', '"lost"'),
      notice(app, 'message_template_status_update', { event: 'APPROVED' }, 10),
      notice(app, 'template_category_update', { new_category: 'MARKETING' }, 5),
      notice(app, 'message_template_quality_update', { new_quality_score: 'RED' }, 5),
    );
    await expectShown(app.name, 'order', {
      status: 'PAUSED',
      reason: 'LOW_QUALITY',
      category: 'MARKETING',
      quality: 'RED',
    });
    const letters = await until('both are dead letters', async () => {
      const { data } = (await context.relevo.api('GET', '/v1/dead-letters?stage=tenant-config')).body;
      return data.length === 2 && data;
    });
    expect(letters.map(({ reason }) => reason).sort()).toEqual(['invalid_payload', 'unreadable']);
  });

  it.each([
    ['template_refused', {}],
    ['message_template_status_update', { event: 'APPROVED' }],
  ])('makes it sync after %s, about a template that it does not know', async (field, value) => {
    const app = await addApp();
    app.templates.add({ name: 'order' });
    await publish(notice(app, field, value));
    await expectShown(app.name, 'order', { status: 'APPROVED' });
  });

  it("shows a number's standing, and fetches it again", async () => {
    const app = await addApp();
    const standing = () =>
      expect.poll(
        async () => (await context.relevo.api('GET', `/v1/bots/${app.name}`)).body.numbers[0].standing,
        { timeout: 10_000 },
      );
    await standing().toMatchObject({ throughput_level: 'STANDARD', per_second: 80, quality: 'GREEN' });
    app.setStanding({ throughput: 'HIGH', qualityRating: 'YELLOW', messagingLimit: 'TIER_UNLIMITED' });
    await publish(notice(app, 'phone_number_quality_update', {}));
    await standing().toMatchObject({ per_second: 1000, quality: 'YELLOW', messaging_tier: 'TIER_UNLIMITED' });
  });
});

describe('what the sender is told', () => {
  let broker: Broker;
  let facts: AccountFacts;
  beforeAll(async () => {
    broker = new Broker(context.relevo.urls.amqp, SHARDS);
    facts = new AccountFacts(broker);
    await until('the broker is connected', () => broker.publisher.available);
  });
  afterAll(() => facts.onApplicationShutdown().then(() => broker.close()));

  const vet = (app: WhatsAppApp, use: object, number = 0) =>
    facts.vetTemplate({ id: app.name } as WhatsAppBot, app.numbers[number].phoneNumberId, {
      name: 'order',
      language: 'en_US',
      ...use,
    });

  /** No verdict only means that a sync took over two seconds. */
  const verdict = (...question: Parameters<typeof vet>) =>
    until('there is a verdict', async () => {
      const answer = await vet(...question);
      return (answer.refusal ?? answer.category) && answer;
    });

  it('refuses on what Meta has now, and leaves to Meta what it cannot know', async () => {
    const app = await addApp();
    expect((await verdict(app, {})).refusal?.reason).toBe('template_unavailable');
    app.templates.add({ name: 'order', body: 'Order {{1}} is ready' });
    expect(await verdict(app, { parameters: ['7'] })).toEqual({ category: 'UTILITY' });
    expect((await verdict(app, {})).refusal?.detail).toContain('takes 1 value, not 0');
    expect((await verdict(app, { language: 'es' })).refusal?.detail).toContain('it exists in en_US');
    await until('the rate is known', () => facts.perSecondOf(app.name, app.numbers[0].phoneNumberId) === 80);
    app.revokeToken();
    expect(await vet(app, { name: 'unheard_of' })).toEqual({});
  });

  it('asks for no number while tenant-config is away, and again once it has answered', async () => {
    const app = await addApp();
    const ask = vi.spyOn(facts.client, 'ask').mockClear().mockRejectedValueOnce(new Error('no answer'));
    facts.perSecondOf('first', '1');
    await nextTurn();
    expect([await vet(app, {}), ask.mock.calls.length]).toEqual([{}, 1]);
    facts.perSecondOf(app.name, '1');
    await until('it is asked', async () => (await vet(app, {})).refusal, { timeoutMs: 8000 });
  });

  it("goes on asking for other numbers after one number's question has failed", async () => {
    const { app, guest } = await addSharedApp();
    await create(guest, 'order');
    vi.spyOn(facts.client, 'ask').mockRejectedValueOnce(new Error('no answer'));
    expect(await vet(app, {}, 1)).toEqual({});
    expect((await vet(app, {}, 0)).refusal?.reason).toBe('template_unavailable');
  });

  it("refuses another tenant's template, even while syncs fail", async () => {
    const { app, guest } = await addSharedApp();
    await create(guest, 'order');
    await app.templates.setStatus({ name: 'order' }, 'APPROVED').accepted;
    expect(await verdict(app, {}, 1)).toEqual({ category: 'UTILITY' });
    expect((await vet(app, {}, 0)).refusal?.reason).toBe('template_unavailable');
    app.revokeToken();
    expect((await vet(app, {}, 0)).refusal?.reason).toBe('template_unavailable');
  });
});
