import { describe, expect, it } from 'vitest';
import { update } from '../fixtures.js';
import { harness } from '../support.js';

const telegram = harness('telegram');
const to = { chat_id: '42', message_id: '7' };

describe('destinations', () => {
  it.each([
    ['a topic', update({ message_thread_id: 5, is_topic_message: true }), { ...to, thread_id: '5' }],
    ['a thread of replies', update({ message_thread_id: 5 }), to],
    [
      'a direct message to a channel',
      update({ direct_messages_topic: { topic_id: 9 } }),
      { ...to, direct_messages_topic_id: '9' },
    ],
    [
      'a business chat',
      update({ business_connection_id: 'b1' }, 'business_message'),
      { ...to, account_id: 'b1' },
    ],
    ['a business chat with no connection', update({}, 'business_message'), undefined],
    ['a guest chat', update({}, 'guest_message'), undefined],
    ['an inline query', update({ chat: undefined }, 'inline_query'), undefined],
    ['being blocked', update({ new_chat_member: { status: 'kicked' } }, 'my_chat_member'), undefined],
  ])('the reply to %s', (_, payload, expected) => {
    expect(telegram.replyTo(payload)).toEqual(expected);
  });

  it.each([
    [
      { chat_id: '-100', thread_id: '5' },
      { chat_id: '-100', thread_id: '5' },
    ],
    [{ chat_id: '@News' }, { chat_id: '@news' }],
    [{ chat_id: 'ana' }, { path: ['chat_id'] }],
    [{ chat_id: '42', thread_id: 'x' }, { path: ['thread_id'] }],
  ])('a send to %j', (request, expected) => {
    expect(telegram.sendTo(request)).toMatchObject(expected);
  });
});
