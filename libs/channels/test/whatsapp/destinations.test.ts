import { expect, it } from 'vitest';
import { batch, change, deliveryStatus, single } from '../fixtures.js';
import { harness } from '../support.js';

const whatsApp = harness('whatsapp');
const to = { chat_id: '15550001', account_id: '101' };
const notice = { field: 'account_update', value: { event: 'PARTNER_REMOVED' } };

it.each([
  ['a broken status', batch([change({ statuses: [deliveryStatus({ status: null })] })])],
  ['an account event', batch([notice])],
  ['a group message', single({ group_id: 'g1' })],
])('does not answer %s', (_, payload) => {
  expect(whatsApp.replyTo(payload)).toBeUndefined();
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

it.each([
  [{}, '15550001'],
  [{ from_user_id: 'US.1' }, '15550001'],
  [{ from: undefined, from_user_id: 'US.3' }, 'US.3'],
])('answers a message with %j at %s', (fields, chat_id) => {
  expect(whatsApp.replyTo(single(fields))).toEqual({ chat_id, account_id: '101', message_id: 'wamid.1' });
});
