import { createHmac } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { answerHandshake } from '../src/index.js';
import { batch, change, chatMessage, deliveryStatus } from './fixtures.js';
import { choices, harness, MESSAGE_ID, rowsOf } from './support.js';

const whatsApp = harness('whatsapp');
const to = { chat_id: '15550001', account_id: '101' };
const single = (fields, contacts = []) => batch([change({ contacts, messages: [chatMessage(fields)] })]);

describe('verify', () => {
  const body = '{"text":"\\u00e4 ä"}';
  const good = `sha256=${createHmac('sha256', 'app-secret').update(body).digest('hex')}`;

  it.each([
    ['the raw bytes', good, body, true],
    ['the same JSON written again', good, JSON.stringify(JSON.parse(body)), false],
    ['a short signature', good.slice(0, -2), body, false],
    ['no signature', undefined, body, false],
  ])('%s', (_, signature, sent, expected) => {
    expect(whatsApp.verify({ 'x-hub-signature-256': signature }, sent)).toBe(expected);
  });

  it.each([
    ['subscribe', 'let me in', '123'],
    ['subscribe', 'let me', undefined],
    ['subscribe', ['let me in'], undefined],
    ['unsubscribe', 'let me in', undefined],
  ])('handshake %s with %j', (mode, token, expected) => {
    const query = { 'hub.mode': mode, 'hub.verify_token': token, 'hub.challenge': '123' };
    expect(answerHandshake(whatsApp.bot, query)).toBe(expected);
  });
});

describe('receive', () => {
  it.each([
    [{ text: { body: '/Order tea' } }, { type: 'message', command: { name: 'order', args: 'tea' } }],
    [
      { type: 'image', image: { caption: 'look' } },
      { type: 'message', platform_type: 'image', text: 'look' },
    ],
    [
      { type: 'interactive', interactive: { button_reply: { id: 'a' } } },
      { type: 'button', button: { value: 'a' } },
    ],
    [
      { type: 'interactive', interactive: { list_reply: { id: 'b' } } },
      { type: 'button', button: { value: 'b' } },
    ],
    [
      { type: 'button', button: { payload: 'c', text: 'C' } },
      { type: 'button', button: { value: 'c' } },
    ],
    [{ type: 'interactive', interactive: { nfm_reply: {} } }, { type: 'other' }],
    [{ type: 'reaction' }, { type: 'reaction' }],
    [
      { type: 'edit', edit: { message: { type: 'text', text: { body: 'new' } } } },
      { type: 'edit', text: 'new' },
    ],
    [{ type: 'unsupported' }, { type: 'other' }],
    [{ text: 5 }, { type: 'other' }],
    [{ from: null }, { type: 'other' }],
    [{ group_id: 'g1' }, { chat: { id: 'g1', kind: 'group' }, user: { id: '15550001' } }],
  ])('a message with %j', (fields, expected) => {
    expect(whatsApp.event(single(fields))).toMatchObject({
      account_id: '101',
      message_id: 'wamid.1',
      ...expected,
    });
  });

  const contacts = [
    { wa_id: '15550002', user_id: 'US.2', profile: { name: 'Bo' } },
    { wa_id: '15550001', user_id: 'US.1', profile: { name: 'Ana' } },
    { user_id: 'US.3' },
  ];

  it.each([
    [{}, { id: 'US.1', name: 'Ana', phone: '15550001' }, '15550001'],
    [{ from: undefined, from_user_id: 'US.2' }, { id: 'US.2', name: 'Bo', phone: '15550002' }, '15550002'],
    [{ from: undefined, from_user_id: 'US.3' }, { id: 'US.3' }, 'US.3'],
    [{ from: '15550004' }, { id: '15550004', phone: '15550004' }, '15550004'],
  ])('knows the sender of %j', (fields, user, chat_id) => {
    const event = whatsApp.event(single(fields, contacts));
    expect([event.user, event.chat]).toEqual([user, { id: user.id, kind: 'private' }]);
    expect(whatsApp.replyTo(single(fields, contacts))).toEqual({ chat_id, account_id: '101' });
  });

  it('gives each item of a batch to its own tenant, whatever its siblings are', () => {
    const statuses = [
      deliveryStatus(),
      deliveryStatus({ status: 'read' }),
      deliveryStatus({ recipient_id: '2' }),
    ];
    const { entry } = batch([
      change({ messages: [null, chatMessage()], statuses }),
      7,
      change({ messages: [chatMessage()] }, '999'),
    ]);
    const second = batch([change({ messages: [chatMessage()] }, '102')]).entry;
    const { occurrences, strays, acknowledgement } = whatsApp.receive({
      entry: [...entry, 'junk', ...second],
    });
    expect(occurrences.map(({ tenantId, content }) => `${tenantId} ${content.type}`)).toEqual([
      'acme other',
      'acme message',
      'acme status',
      'acme status',
      'acme status',
      'globex message',
    ]);
    expect(occurrences.map(({ content }) => content.raw)).toEqual([
      null,
      chatMessage(),
      ...statuses,
      chatMessage(),
    ]);
    expect(strays.map(({ reason }) => reason)).toEqual([
      'malformed_item',
      'unknown_number',
      'malformed_item',
    ]);
    expect(new Set([...occurrences, ...strays].map(({ dedupeKey }) => dedupeKey)).size).toBe(9);
    expect(acknowledgement).toEqual({ status: 200 });
  });

  it('keeps a stray alone, so that it can be received once its number is listed', () => {
    const messages = [chatMessage(), chatMessage({ id: 'wamid.2', from: '15550002' })];
    const payload = batch([change({ contacts, messages }, '999')]);
    const [stray] = whatsApp.receive(payload).strays;
    const mended = harness('whatsapp', { numbers: [{ phone_number_id: '999', access_token: 't' }] });
    expect(mended.receive(stray.payload).occurrences).toEqual([mended.receive(payload).occurrences[0]]);
    expect(JSON.stringify(stray.payload)).not.toContain('15550002');
  });

  const notice = { field: 'account_update', value: { event: 'DISABLED_UPDATE' } };

  it.each([
    ['902', 'globex'],
    ['903', 'acme'],
    ['999', 'acme'],
  ])('gives news of account %s to %s', (accountId, tenantId) => {
    expect(whatsApp.receive(batch([notice], accountId)).occurrences).toMatchObject([
      { tenantId, content: { type: 'other', platform_type: 'account_update', raw: notice.value } },
    ]);
  });

  it('tells the same news at another time from a repeat', () => {
    const keys = [1, 1, 2].map(
      (time) => whatsApp.receive(batch([notice], '901', time)).occurrences[0].dedupeKey,
    );
    expect(new Set(keys).size).toBe(2);
  });

  it('routes a call by its number, and does not take its status for that of a message', () => {
    const call = (numberId) =>
      whatsApp.receive(batch([{ ...change({ statuses: [deliveryStatus()] }, numberId), field: 'calls' }]));
    expect(call('104').occurrences).toMatchObject([{ tenantId: 'initech', content: { type: 'other' } }]);
    expect(call('999')).toMatchObject({ occurrences: [], strays: [{ reason: 'unknown_number' }] });
  });

  it.each([
    ['a status', batch([change({ statuses: [deliveryStatus()] })])],
    ['a broken status', batch([change({ statuses: [deliveryStatus({ status: null })] })])],
    ['an account event', batch([notice])],
    ['a group message', single({ group_id: 'g1' })],
  ])('does not answer %s', (_, payload) => {
    expect(whatsApp.replyTo(payload)).toBeUndefined();
  });
});

it.each([
  [{ chat_id: '+1-555-0001' }, to],
  [{ chat_id: 'US.ENT.1a' }, { chat_id: 'US.ENT.1a' }],
  [{ chat_id: 'ana' }, { path: ['chat_id'] }],
  [{ chat_id: '1', account_id: '102' }, { path: ['account_id'] }],
  [{ chat_id: '1', tenant_id: 'globex' }, { path: ['account_id'] }],
  [{ chat_id: '1', tenant_id: 'globex', account_id: '103' }, { account_id: '103' }],
  [{ chat_id: '1', tenant_id: 'hooli' }, { path: ['bot_id'] }],
])('checks a send to %j', (request, expected) => {
  expect(whatsApp.sendTo(request)).toMatchObject(expected);
});

describe('render', () => {
  const link = { label: 'Site', url: 'https://a.example' };
  const shown = (buttons) => whatsApp.bodies(to, { text: 'hi', buttons })[0];

  it.each([
    ['15550001', { to: '+15550001' }],
    ['US.3', { recipient: 'US.3' }],
  ])('sends text to %s', (chat_id, address) => {
    expect(whatsApp.render({ ...to, chat_id }, { text: '*hi*' }).requests).toEqual([
      {
        method: 'POST',
        path: '/v26.0/101/messages',
        repeatable: false,
        headers: { 'content-type': 'application/json', authorization: 'Bearer acme-token' },
        body: {
          messaging_product: 'whatsapp',
          recipient_type: 'individual',
          ...address,
          biz_opaque_callback_data: MESSAGE_ID,
          type: 'text',
          text: { body: '*hi*' },
        },
      },
    ]);
  });

  it('shows three choices as buttons, and a link beside them as a line', () => {
    const buttons = choices(3).map(({ label, value }) => ({
      type: 'reply',
      reply: { id: value, title: label },
    }));
    expect(shown([choices(3), [link]]).interactive).toEqual({
      type: 'button',
      body: { text: 'hi\n\nSite: https://a.example' },
      action: { buttons },
    });
  });

  it.each([[[4]], [[5, 5]]])('shows rows of %j as a list', (sizes) => {
    const rows = rowsOf(...sizes)
      .flat()
      .map(({ label, value }) => ({ id: value, title: label }));
    expect(shown(rowsOf(...sizes)).interactive).toMatchObject({
      type: 'list',
      action: { sections: [{ rows }] },
    });
  });

  it('uses a list when shortened labels would look alike', () => {
    const labels = ['Deliver it to my address on Monday', 'Deliver it to my address on Friday'];
    const { rows } = shown([labels.map((label) => ({ label, value: label }))]).interactive.action.sections[0];
    expect(rows.map(({ title, description }) => [title.length, description])).toEqual(
      labels.map((label) => [24, label]),
    );
  });

  it('shows one link as a button and two as lines', () => {
    expect(shown([[link]]).interactive).toMatchObject({
      type: 'cta_url',
      action: { name: 'cta_url', parameters: { display_text: 'Site', url: link.url } },
    });
    expect(shown([[link, link]]).text.body).toBe('hi\n\nSite: https://a.example\nSite: https://a.example');
  });

  it('moves what a message with buttons cannot hold into the ones before it', () => {
    const bodies = whatsApp.bodies(to, { text: 'x'.repeat(7000), buttons: rowsOf(1) });
    expect(bodies.map((body) => [body.type, (body.text?.body ?? body.interactive.body.text).length])).toEqual(
      [
        ['text', 4096],
        ['text', 2048],
        ['interactive', 856],
      ],
    );
  });

  it.each([
    ['unknown_number', { ...to, account_id: '102' }, []],
    ['unknown_number', { chat_id: '1' }, []],
    ['invalid_destination', { ...to, chat_id: 'ana' }, []],
    ['too_many_buttons', to, rowsOf(8, 3)],
    ['duplicate_button_value', to, [...rowsOf(1), ...rowsOf(1)]],
    ['button_value_too_long', to, [choices(3), [{ label: 'A', value: 'x'.repeat(201) }]]],
  ])('refuses with %s', (reason, destination, buttons) => {
    expect(whatsApp.render(destination, { text: 'hi', buttons })).toMatchObject({ ok: false, reason });
  });
});

describe('classify', () => {
  it('reads the id of an accepted message', () => {
    expect(whatsApp.classify(200, { messages: [{ id: 'wamid.5' }] })).toEqual({
      kind: 'sent',
      platformMessageId: 'wamid.5',
    });
  });

  it.each([
    [130429, 0, 'bot', 1000],
    [4, 0, 'bot', 1000],
    [80007, 5000, 'bot', 300_000],
    [131056, 0, 'route', 1000],
    [131056, 1, 'route', 4000],
    [131056, 2, 'route', 16_000],
    [131056, 5000, 'route', 64_000],
  ])('waits on code %i after %i throttles', (code, throttles, scope, delayMs) => {
    expect(whatsApp.classify(400, { error: { code } }, { throttles })).toEqual({
      kind: 'throttled',
      scope,
      delayMs,
    });
  });

  it.each([
    [401, 0, 'unauthorized', 'invalid_token'],
    [403, 250, 'unauthorized', 'missing_permission'],
    [500, 131045, 'unauthorized', 'number_not_ready'],
    [503, 2, 'failed', 'platform_unavailable'],
    [400, 1, 'unconfirmed', 'platform_error'],
    [500, 999999, 'unconfirmed', 'platform_error'],
    [400, 131047, 'rejected', 'window_closed'],
    [400, 131026, 'rejected', 'user_unreachable'],
    [400, 999999, 'rejected', 'platform_refused'],
  ])('%i with code %i', (status, code, kind, reason) => {
    const error = { code, message: 'No', error_data: { details: 'Why' } };
    expect(whatsApp.classify(status, { error })).toEqual({
      kind,
      reason,
      detail: `HTTP ${status}: code ${code}: No: Why`,
    });
  });

  it('does not repeat a token that Meta quotes', () => {
    const error = { code: 190, message: 'Malformed access token acme-token' };
    expect(whatsApp.classify(401, { error }).detail).not.toContain('acme-token');
  });
});

it('limits each number, and each pair of number and user', () => {
  expect(whatsApp.limits(to)).toMatchObject({
    bot: { key: '101', perSecond: 80 },
    chat: { perSecond: 1 / 6, burst: 40 },
  });
  expect(whatsApp.limits({ ...to, account_id: '102' }).chat.key).not.toBe(whatsApp.limits(to).chat.key);
  const lifted = harness('whatsapp', { limits: { per_second: 1000, per_chat_per_second: 9 } });
  expect(lifted.limits(to)).toMatchObject({ bot: { perSecond: 1000 }, chat: { perSecond: 9 } });
});
