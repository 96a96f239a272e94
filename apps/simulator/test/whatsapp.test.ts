import { createHmac } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { startReceiver, startSimulator, statusesOf, times, whatsAppApi } from './support.js';

async function setUp(answer, options = {}) {
  const { sim, advance } = await startSimulator();
  const receiver = await startReceiver(answer);
  const app = sim.whatsapp.addApp({
    webhookUrl: receiver.url,
    statuses: false,
    retryDelaysMs: [1],
    ...options,
  });
  const api = whatsAppApi(sim, app.numbers[0]);
  const send = (to, fields = {}) => api({ to, type: 'text', text: { body: 'hi' }, ...fields });
  return { sim, advance, receiver, app, send };
}

const valueOf = (notification) => notification.entry[0].changes[0].value;
const interactive = (type, action, text = 'Pick') => ({
  type: 'interactive',
  interactive: { type, body: { text }, action },
});
const replies = (...titles) => ({
  buttons: titles.map((title, index) => ({ type: 'reply', reply: { id: `r${index}`, title } })),
});
const list = (...counts) => ({
  button: 'Open',
  sections: counts.map((count, section) => ({
    title: 'Part',
    rows: Array.from({ length: count }, (_, row) => ({ id: `${section}.${row}`, title: 'Row' })),
  })),
});
const link = (display_text) => ({
  name: 'cta_url',
  parameters: { display_text, url: 'https://example.test' },
});

describe('webhooks', () => {
  it('signs the escaped bytes', async () => {
    const { app, receiver } = await setUp(({ headers, raw }) => {
      const expected = `sha256=${createHmac('sha256', app.appSecret).update(raw).digest('hex')}`;
      return { status: headers['x-hub-signature-256'] === expected ? 200 : 401 };
    });
    const delivery = app.say({ user: '+34 600', text: 'ä@/😀' });
    expect(await delivery.accepted).toMatchObject({ ok: true, attempts: 1 });
    expect(receiver.requests[0].raw).toContain(String.raw`"\u00e4\u0040\/\ud83d\ude00"`);
    expect(valueOf(receiver.requests[0].json).messages).toMatchObject([
      { from: '34600', text: { body: 'ä@/😀' } },
    ]);
    expect(await app.forge(delivery).accepted).toMatchObject({ ok: false, status: 401, attempts: 1 });
  });

  it('retries anything but 200, for seven days', async () => {
    const { app, advance } = await setUp((_, index) => ({ status: index === 1 ? 200 : 204 }));
    expect(await app.say({ user: 1, text: 'a' }).accepted).toMatchObject({ ok: true, attempts: 2 });
    const { accepted } = app.say({ user: 1, text: 'b' });
    advance(7 * 24 * 3_600_000);
    expect(await accepted).toMatchObject({ ok: false, status: 204, error: 'The webhook expired' });
  });

  it('batches by business account and number', async () => {
    const numbers = ['91', '91', '92'].map((businessAccountId, index) => ({
      businessAccountId,
      phoneNumberId: `${index}`,
    }));
    const { app, receiver } = await setUp(undefined, { numbers });
    await app.sayAll([0, 1, 2, 0].map((number) => ({ user: 5, number, text: 'hi' }))).accepted;
    const shape = receiver.requests[0].json.entry.map(({ id, changes }) => [
      id,
      changes.map(({ value }) => value.messages.length),
    ]);
    expect(shape).toEqual([
      ['91', [2, 1]],
      ['92', [1]],
    ]);
  });

  it('passes the handshake only on the bare challenge', async () => {
    const { app } = await setUp(({ url: { searchParams } }, index) => {
      if (searchParams.get('hub.verify_token') !== app.verifyToken) return { status: 403 };
      const challenge = searchParams.get('hub.challenge');
      return index === 0
        ? { body: challenge }
        : { body: `"${challenge}"`, headers: { 'content-type': 'application/json' } };
    });
    expect((await app.handshake()).ok).toBe(true);
    expect(await app.handshake()).toMatchObject({ ok: false, status: 200 });
    expect(await app.handshake('wrong')).toMatchObject({ ok: false, status: 403 });
  });

  it('reports sent and delivered, with the callback data', async () => {
    const { send, receiver } = await setUp(undefined, { statuses: undefined });
    const { body } = await send('+34600', { biz_opaque_callback_data: 'out-1' });
    await expect.poll(() => receiver.requests).toHaveLength(2);
    const common = { id: body.messages[0].id, recipient_id: '34600', biz_opaque_callback_data: 'out-1' };
    expect(receiver.requests.flatMap(({ json }) => valueOf(json).statuses)).toEqual(
      expect.arrayContaining(
        ['sent', 'delivered'].map((status) => expect.objectContaining({ ...common, status })),
      ),
    );
  });
});

describe('identity', () => {
  it("records a user's phone and id as one chat", async () => {
    const { app, send } = await setUp();
    const [{ from_user_id }] = valueOf(app.say({ user: '34600', text: 'hi' }).payload).messages;
    await send('+34600');
    await send(undefined, { recipient: from_user_id });
    expect(app.sentTo('+34600')).toMatchObject(
      times(2, { chat: '34600', account: app.numbers[0].phoneNumberId }),
    );
  });

  it('reaches a user without a phone through recipient alone', async () => {
    const { app, send } = await setUp();
    expect(valueOf(app.say({ user: 'US.1349', text: 'hi' }).payload).messages[0]).not.toHaveProperty('from');
    expect((await send('US.1349')).status).toBe(200);
    expect(app.sent).toEqual([]);
    expect(app.refused).toMatchObject([{ status: 200, chat: 'US.1349' }]);
    await send(undefined, { recipient: 'US.1349' });
    expect(app.sentTo('US.1349')).toHaveLength(1);
  });
});

describe('sending', () => {
  it('records each interactive kind, and presses it in its own way', async () => {
    const { app, send } = await setUp();
    await send('1', interactive('button', replies('Yes', 'No')));
    await send('1', interactive('list', list(1, 1)));
    await send('1', interactive('cta_url', link('Docs')));
    expect(app.sent.map(({ buttons }) => buttons)).toEqual([
      [
        [
          { label: 'Yes', value: 'r0' },
          { label: 'No', value: 'r1' },
        ],
      ],
      [[{ label: 'Row', value: '0.0' }], [{ label: 'Row', value: '1.0' }]],
      [[{ label: 'Docs', url: 'https://example.test' }]],
    ]);
    const press = (value) => valueOf(app.press({ user: 1, value }).payload).messages[0];
    expect(press('r1')).toMatchObject({
      context: { id: app.sent[0].messageId },
      interactive: { button_reply: { id: 'r1', title: 'No' } },
    });
    expect(press('1.0').interactive.type).toBe('list_reply');
  });

  it.each([
    ['no addressee', { to: undefined }],
    ['a phone as recipient', { to: undefined, recipient: '34600' }],
    ['no product', { messaging_product: undefined }],
    ['long text', { text: { body: '😀'.repeat(2049) } }],
    ['long callback data', { biz_opaque_callback_data: 'a'.repeat(513) }],
    ['four buttons', interactive('button', replies('a', 'b', 'c', 'd'))],
    ['equal titles', interactive('button', replies('a', 'a'))],
    ['a long title', interactive('button', replies('a'.repeat(21)))],
    ['a long body above buttons', interactive('button', replies('a'), 'a'.repeat(1025))],
    ['eleven rows in all', interactive('list', list(6, 5))],
    ['a long link label', interactive('cta_url', link('a'.repeat(21)))],
  ])('refuses %s', async (_, fields) => {
    const { app, send } = await setUp();
    expect(await send('1', fields)).toMatchObject({ status: 400, body: { error: { code: 100 } } });
    expect(app.sent).toEqual([]);
  });

  it("refuses another number's token", async () => {
    const { sim, app } = await setUp(undefined, { numbers: [{}, {}] });
    const api = whatsAppApi(sim, { ...app.numbers[0], accessToken: app.numbers[1].accessToken });
    expect(await api({ to: '1', text: { body: 'hi' } })).toMatchObject({
      status: 401,
      body: { error: { code: 190 } },
    });
  });
});

describe('limits', () => {
  it('allows a number 80 a second, inbound included', async () => {
    const { app, send, advance } = await setUp();
    app.sayAll(times(70, { user: 1, text: 'hi' }));
    expect(await statusesOf(11, (index) => send(`${index + 1}`))).toEqual([...times(10, 200), 400]);
    expect(app.refused).toMatchObject([{ code: 130429, throttled: true }]);
    advance(1000);
    expect((await send('1')).status).toBe(200);
  });

  it('lets a burst of 45 borrow ahead, then allows one in 6 s', async () => {
    const { app, send, advance } = await setUp();
    expect(await statusesOf(46, () => send('1'))).toEqual([...times(45, 200), 400]);
    expect((await send('2')).status).toBe(200);
    advance(5999);
    expect((await send('1')).body.error.code).toBe(131056);
    advance(1);
    expect(await statusesOf(2, () => send('1'))).toEqual([200, 400]);
    expect(app.throttledCount).toBe(3);
  });
});
