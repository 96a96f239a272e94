import { expect, it } from 'vitest';
import { messagesAnswering } from '../src/answering/replies.js';

const bot = { id: 'b', channel: 'discord', tenant: 'acme', application_id: '11', token: 't', limits: {} };
const event = {
  id: 'e',
  tenant_id: 'acme',
  bot_id: 'b',
  channel: 'discord',
  type: 'message',
  platform_type: 'application_command',
  received_at: new Date().toISOString(),
  chat: { id: '1', kind: 'private' },
  raw: { id: '5', token: 'tok', type: 2, application_id: '11' },
};

it('names public calls before a private one only under a key that earlier senders ignore', () => {
  const calls = [
    { method: 'PATCH', path: '/webhooks/11/tok/messages/@original', params: { content: 'for all' } },
    { method: 'POST', path: '/webhooks/11/tok', params: { content: 'secret', flags: 64 } },
  ];
  const [shown, hidden] = messagesAnswering(event, { id: 'acme' }, bot, { calls });
  expect(hidden.to.interaction.preceded_by_calls).toEqual([shown.id]);
  expect(hidden.to.interaction.preceded_by).toBeUndefined();
});

it("answers a press with a message of its own, and leaves the button's as it is", () => {
  const press = { ...event, type: 'button', raw: { ...event.raw, type: 3, message: { id: '9' } } };
  const params = { content: 'thanks' };
  const calls = [4, 7].map((type) => ({
    method: 'POST',
    path: '/interactions/5/tok/callback',
    params: { type, data: params },
  }));
  const madeFor = (cause) => messagesAnswering(cause, { id: 'acme' }, bot, { calls }).map(({ call }) => call);
  expect(madeFor(press)).toEqual([{ method: 'POST', path: '/webhooks/11/tok', params }, calls[1]]);
  expect(madeFor(event)).toEqual(calls);
  expect(madeFor({ ...press, raw: { ...press.raw, message: { id: '9', flags: 64 } } })).toEqual(calls);
});
