import { describe, expect, it } from 'vitest';
import { call, formOf, startReceiver, startSimulator, statusesOf, whatsAppApi } from './support.js';

const USER = '34600111222';
const DAY_MS = 24 * 3_600_000;

async function setUp(options = {}) {
  const { sim, advance } = await startSimulator();
  const receiver = await startReceiver();
  const app = sim.whatsapp.addApp({ webhookUrl: receiver.url, statuses: false, ...options });
  const [number] = app.numbers;
  const headers = { authorization: `Bearer ${number.accessToken}` };
  const graph = (method, path, body) =>
    call(path.startsWith('http') ? path : `${sim.roots.whatsapp}/v26.0/${path}`, body, { method, headers });
  const send = (body) => whatsAppApi(sim, number)({ to: USER, ...body });
  const values = () => receiver.requests.map(({ json }) => json.entry[0].changes[0].value);
  return {
    app,
    advance,
    graph,
    send,
    values,
    number,
    templates: `${number.businessAccountId}/message_templates`,
  };
}

const text = { text: { body: 'hi' } };
const use = (...texts) => ({
  type: 'template',
  template: {
    name: 'order',
    language: { code: 'en_US' },
    components: [{ type: 'body', parameters: texts.map((value) => ({ type: 'text', text: value })) }],
  },
});

describe('templates', () => {
  it('creates, pages, reviews and deletes them', async () => {
    const { app, graph, templates, values } = await setUp();
    const fields = { name: 'order', language: 'es', category: 'UTILITY' };
    const create = (body) =>
      graph('POST', templates, { ...fields, components: [{ type: 'BODY', text: body }] });
    expect((await create('Hola {{1}}')).body.error.error_data.details).toContain('no example');
    const { id } = (await create('Hola')).body;
    for (const language of ['en_US', 'fr']) app.templates.add({ name: 'order', language });

    const first = (await graph('GET', `${templates}?limit=2&fields=status`)).body;
    expect(first.data).toEqual([{ id, status: 'PENDING' }, expect.anything()]);
    const second = (await graph('GET', first.paging.next)).body;
    expect([second.data.length, second.paging.next]).toEqual([1, undefined]);

    await app.templates.setStatus(fields, 'APPROVED').accepted;
    expect(values()).toMatchObject([{ event: 'APPROVED', message_template_id: Number(id) }]);
    await graph('DELETE', `${templates}?name=order&hsm_id=${id}`);
    expect(app.templates.list()).toHaveLength(2);
    await graph('DELETE', `${templates}?name=order`);
    expect(app.templates.list()).toEqual([]);
    expect((await create('Hola')).status).toBe(400);
  });

  it.each([
    [132000, 'APPROVED', []],
    [132018, 'APPROVED', ['a\nb']],
    [132001, 'PENDING', ['7']],
    [132015, 'PAUSED', ['7']],
  ])('refuses a send with %i', async (code, status, given) => {
    const { app, send } = await setUp();
    app.templates.add({ name: 'order', body: 'Order {{1}} left', status });
    expect((await send(use(...given))).body.error.code).toBe(code);
  });
});

describe('the 24-hour window', () => {
  it('lets only templates through once it closes', async () => {
    const { app, send, advance } = await setUp({ window: 'refuse' });
    app.templates.add({ name: 'order', body: 'Order {{1}} left' });
    app.say({ user: USER, text: 'hi', ageMs: DAY_MS - 60_000 });
    await send(text);
    advance(60_000);
    expect((await send(text)).body.error.code).toBe(131047);
    await send(use('7'));
    expect(app.sent).toMatchObject([{ text: 'hi' }, { text: 'Order 7 left', template: { name: 'order' } }]);
  });

  it('can accept a late message and fail it afterwards', async () => {
    const { app, send, values } = await setUp({ window: 'fail' });
    const [{ id }] = (await send(text)).body.messages;
    await expect.poll(values).not.toEqual([]);
    expect(values()[0].statuses).toMatchObject([{ id, status: 'failed', errors: [{ code: 131047 }] }]);
    expect(app.sent).toEqual([]);
  });
});

it("enforces the number's throughput level", async () => {
  const { app, graph, send, number } = await setUp({ limits: { perSecond: 1, highPerSecond: 2 } });
  app.setStanding({ throughput: 'HIGH' });
  const { body } = await graph('GET', `${number.phoneNumberId}?fields=throughput`);
  expect(body).toEqual({ id: number.phoneNumberId, throughput: { level: 'HIGH' } });
  expect(await statusesOf(3, () => send(text))).toEqual([200, 200, 400]);
});

it('sends no webhook until the app subscribes', async () => {
  const { app, graph, number } = await setUp();
  const path = `${number.businessAccountId}/subscribed_apps`;
  app.unsubscribe();
  expect((await graph('GET', path)).body.data).toEqual([]);
  expect((await app.say({ user: USER, text: 'hi' }).accepted).ok).toBe(false);
  await graph('POST', path);
  expect((await app.say({ user: USER, text: 'hi' }).accepted).ok).toBe(true);
});

it('serves a file to the bearer, for five minutes', async () => {
  const { app, graph, advance } = await setUp();
  const { payload } = app.say({ user: USER, attachment: { kind: 'image', bytes: 'pixels' } });
  const { url } = (await graph('GET', payload.entry[0].changes[0].value.messages[0].image.id)).body;
  expect((await graph('GET', url)).body).toBe('pixels');
  expect((await fetch(url)).status).toBe(401);
  advance(300_000);
  expect((await graph('GET', url)).status).toBe(404);
});

it('sends an upload by its id, as the right kind only', async () => {
  const { app, graph, send, number } = await setUp();
  const file = new File(['pixels'], 'a.png', { type: 'image/png' });
  const { id } = (
    await graph('POST', `${number.phoneNumberId}/media`, formOf({ messaging_product: 'whatsapp', file }))
  ).body;
  expect((await send({ type: 'video', video: { id } })).body.error.code).toBe(131053);
  await send({ type: 'image', image: { id, caption: 'Look' } });
  expect(app.sent).toMatchObject([
    { text: 'Look', attachments: [{ kind: 'image', bytes: Buffer.from('pixels') }] },
  ]);
});

it('records actions in one sequence with sends, and spares them unnamed faults', async () => {
  const { app, send } = await setUp({ limits: { userBurst: 1 } });
  const message_id = app.say({ user: USER, text: 'hi' }).payload.entry[0].changes[0].value.messages[0].id;
  const read = { status: 'read', message_id };
  app.inject({ fault: { kind: 'server_error' } });
  app.inject({ fault: { kind: 'server_error' }, action: 'read' });
  const reaction = { type: 'reaction', reaction: { message_id, emoji: '👍' } };
  const bodies = [{ ...read, typing_indicator: { type: 'text' } }, reaction, text, text, read, read];
  expect(await statusesOf(6, (index) => send(bodies[index]))).toEqual([200, 200, 500, 200, 500, 200]);
  expect(app.actions.map(({ name, sequence }) => `${sequence} ${name}`)).toEqual([
    '1 typing',
    '2 react',
    '4 read',
  ]);
});

it('reports any status, and a change of number', async () => {
  const { app, send, values } = await setUp();
  await send({ ...text, biz_opaque_callback_data: 'ours' });
  await app.report(app.sent[0], 'failed', { code: 131026 }).accepted;
  await app.changeNumber({ user: USER, to: '34600999888' }).accepted;
  expect(values()).toMatchObject([
    { statuses: [{ biz_opaque_callback_data: 'ours', errors: [{ code: 131026 }] }] },
    { messages: [{ from: USER, system: { type: 'user_changed_number', wa_id: '34600999888' } }] },
  ]);
});
