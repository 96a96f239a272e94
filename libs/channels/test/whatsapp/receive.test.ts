import { createHmac } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { answerHandshake } from '../../src/index.js';
import { batch, change, chatMessage, deliveryStatus, single } from '../fixtures.js';
import { harness } from '../support.js';

const whatsApp = harness('whatsapp');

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
    [{}, { id: 'US.1', name: 'Ana', phone: '15550001' }],
    [
      { from: undefined, from_user_id: 'US.2' },
      { id: 'US.2', name: 'Bo', phone: '15550002' },
    ],
    [{ from: undefined, from_user_id: 'US.3' }, { id: 'US.3' }],
    [{ from: '15550004' }, { id: '15550004', phone: '15550004' }],
  ])('knows the sender of %j', (fields, user) => {
    const event = whatsApp.event(single(fields, contacts));
    expect([event.user, event.chat]).toEqual([user, { id: user.id, kind: 'private' }]);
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

  it.each([
    ['entries', (parts) => ({ entry: parts })],
    ['changes', (parts) => batch(parts)],
    ['items', (parts) => batch([change({ messages: parts })])],
    ['changes under a long id', (parts) => batch(parts.slice(0, 100), '9'.repeat(2000))],
  ])('keeps a body with too many %s whole, as one stray', (_, bodyOf) => {
    const payload = bodyOf(Array.from({ length: 10_001 }, () => ({})));
    const { occurrences, strays } = whatsApp.receive(payload);
    expect([occurrences.length, strays.length]).toEqual([0, 1]);
    expect(JSON.stringify(strays[0].payload)).toBe(JSON.stringify(payload));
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

  it('gives news of an account that is shared through another bot to the owner', () => {
    const bot = { ...whatsApp.bot, sharedAccountIds: ['902'] };
    const { occurrences } = whatsApp.adapter.receive(bot, batch([notice], '902'), 0);
    expect(occurrences).toMatchObject([{ tenantId: 'acme' }]);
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
});
