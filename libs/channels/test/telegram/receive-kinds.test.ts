import { describe, expect, it } from 'vitest';
import { TELEGRAM_ALLOWED_UPDATES } from '../../src/index.js';
import { ana, forum, privateChat, update } from '../fixtures.js';
import { harness, reading } from '../support.js';

const telegram = harness('telegram');
const user = { id: '42', name: 'Ana Ruiz', language: 'es' };
const chat = { id: '42', kind: 'private' };
const group = { id: String(forum.id), kind: 'group' };
const sent_at = '1970-01-01T00:01:00.000Z';
const bo = { id: 43, first_name: 'Bo' };
const self = { id: 123456, first_name: 'Bot', is_bot: true };
const members = { bo: { id: '43', name: 'Bo' }, self: { id: '123456', name: 'Bot', is_bot: true } };

describe('each kind of update', () => {
  const message = { message_id: 7, chat: privateChat, from: ana, date: 60, text: 'hi' };
  const written = { message_id: '7', chat, user, sent_at, text: 'hi' };
  const edit = { ...message, date: 1, edit_date: 60 };
  const news = { id: -100, type: 'channel', title: 'News' };
  const post = { from: undefined, sender_chat: news, chat: news };
  const posted = { ...written, chat: { id: '-100', kind: 'channel' }, user: { id: '-100', name: 'News' } };
  const business = { business_connection_id: 'b1' };
  const inGroup = { chat: forum, from: ana, date: 60 };
  const byAna = { chat: group, user, sent_at };
  const joins = (member) => ({
    ...inGroup,
    old_chat_member: { status: 'left' },
    new_chat_member: { status: 'member', user: member },
  });
  const query = { id: 'q1', from: ana, invoice_payload: 'order-1' };
  const checkout = { type: 'checkout', chat, user, deadline_at: '2026-12-25T10:00:10.000Z' };

  const KINDS = [
    ['message', message, { type: 'message', ...written }],
    ['edited_message', edit, { type: 'edit', ...written }],
    ['channel_post', { ...message, ...post }, { type: 'message', ...posted }],
    ['edited_channel_post', { ...edit, ...post }, { type: 'edit', ...posted }],
    ['business_message', { ...message, ...business }, { type: 'message', ...written, account_id: 'b1' }],
    ['edited_business_message', { ...edit, ...business }, { type: 'edit', ...written, account_id: 'b1' }],
    [
      'deleted_business_messages',
      { ...business, chat: privateChat, message_ids: [7] },
      { chat, account_id: 'b1' },
    ],
    [
      'business_connection',
      { id: 'b1', user: ana, user_chat_id: 42, date: 60 },
      { chat, user, sent_at, account_id: 'b1' },
    ],
    ['guest_message', { ...message, guest_query_id: 'g' }, { ...written, account_id: 'guest' }],
    [
      'callback_query',
      { id: 'c', from: ana, data: 'yes', message: { message_id: 7, chat: privateChat, date: 0 } },
      { type: 'button', message_id: '7', chat, user, button: { value: 'yes' } },
    ],
    [
      'callback_query',
      { id: 'c', from: ana, game_short_name: 'chess', inline_message_id: 'i' },
      { type: 'button', user, button: { value: 'chess' } },
    ],
    [
      'message_reaction',
      {
        chat: forum,
        user: ana,
        date: 60,
        message_id: 7,
        old_reaction: [
          { type: 'emoji', emoji: '👍' },
          { type: 'emoji', emoji: '🔥' },
        ],
        new_reaction: [
          { type: 'emoji', emoji: '🔥' },
          { type: 'custom_emoji', custom_emoji_id: '55' },
          { type: 'paid' },
        ],
      },
      { type: 'reaction', ...byAna, message_id: '7', reaction: { added: ['55', 'paid'], removed: ['👍'] } },
    ],
    [
      'message_reaction_count',
      { chat: forum, message_id: 7, date: 60, reactions: [] },
      { type: 'reaction', chat: group, message_id: '7', sent_at },
    ],
    [
      'my_chat_member',
      joins(self),
      {
        type: 'membership',
        ...byAna,
        membership: { change: 'joined', members: [members.self], is_self: true },
      },
    ],
    [
      'chat_member',
      joins(bo),
      { type: 'membership', ...byAna, membership: { change: 'joined', members: [members.bo] } },
    ],
    [
      'chat_join_request',
      { ...inGroup, user_chat_id: 42 },
      { type: 'membership', ...byAna, membership: { change: 'requested', members: [user] } },
    ],
    ['chat_boost', { chat: forum, boost: { add_date: 60, source: { user: ana } } }, byAna],
    ['removed_chat_boost', { chat: forum, remove_date: 60, source: { user: ana } }, byAna],
    ['inline_query', { id: 'i', from: ana, query: 'cats' }, { user }],
    ['chosen_inline_result', { result_id: 'r', from: ana }, { user }],
    [
      'purchased_paid_media',
      { from: ana, paid_media_payload: 'p' },
      { type: 'payment', user, payment: { payload: 'p' } },
    ],
    ['shipping_query', query, { ...checkout, checkout: { id: 'q1', payload: 'order-1' } }],
    [
      'pre_checkout_query',
      { ...query, currency: 'XTR', total_amount: 50 },
      { ...checkout, checkout: { id: 'q1', payload: 'order-1', currency: 'XTR', amount: 50 } },
    ],
    ['poll', { id: 'p', question: 'Why?' }, {}],
    ['poll_answer', { poll_id: 'p', user: ana }, { user }],
    ['poll_answer', { poll_id: 'p', voter_chat: news }, { user: posted.user }],
    ['managed_bot', { user: ana, bot: self }, { user }],
    ['subscription', { user: ana, invoice_payload: 'p', state: 'canceled' }, { user }],
    ['stopped_message_generation', { chat: privateChat, draft_id: 1 }, { chat }],
  ];

  it.each(KINDS)('%s (%#)', (kind, item, expected) => {
    const event = telegram.event({ update_id: 1, [kind]: item });
    expect(reading(event)).toEqual({ type: 'other', platform_type: kind, ...expected });
  });

  it('is in the table', () => {
    expect(new Set(KINDS.map(([kind]) => kind))).toEqual(new Set(TELEGRAM_ALLOWED_UPDATES));
  });
});

describe('a message', () => {
  const file = { file_id: 'f', file_size: 9 };
  const has = (kind, more = {}) => ({ attachments: [{ kind, id: 'f', size: 9, ...more }] });
  const photo = [
    { ...file, width: 800, height: 600 },
    { file_id: 'small', width: 80, height: 60 },
  ];
  const image = has('image', { mime_type: 'image/jpeg', width: 800, height: 600 });
  const location = { latitude: 0, longitude: -3.7 };
  const charge = {
    currency: 'EUR',
    total_amount: 500,
    invoice_payload: 'o',
    telegram_payment_charge_id: 't',
  };
  const payment = { id: 't', payload: 'o', currency: 'EUR', amount: 500 };
  const migration = { from: { chat_id: '-5' }, to: { chat_id: '-1005' } };

  it.each([
    [
      'a photo in an album',
      { photo, caption: 'look', media_group_id: '77' },
      { ...image, text: 'look', album_id: '77' },
    ],
    [
      'a video',
      { video: { ...file, duration: 4, mime_type: 'video/mp4' } },
      has('video', { duration_seconds: 4, mime_type: 'video/mp4' }),
    ],
    [
      'a video note',
      { video_note: { ...file, length: 240 } },
      has('video', { width: 240, height: 240, mime_type: 'video/mp4' }),
    ],
    ['an animation, once', { animation: file, document: file }, has('animation')],
    ['audio', { audio: file }, has('audio')],
    ['a voice note', { voice: file }, has('voice')],
    ['a document', { document: { ...file, file_name: 'a.pdf' } }, has('document', { name: 'a.pdf' })],
    ['a sticker', { sticker: file }, has('sticker', { mime_type: 'image/webp' })],
    [
      'a video sticker',
      { sticker: { ...file, is_video: true } },
      has('sticker', { mime_type: 'video/webm' }),
    ],
    [
      'a live photo',
      { photo, live_photo: file },
      { attachments: [...image.attachments, ...has('video').attachments] },
    ],
    ['paid media', { paid_media: { paid_media: [{ type: 'preview' }, { type: 'photo', photo }] } }, image],
    ['a location', { location }, { location }],
    [
      'a venue',
      { location, venue: { location, title: 'Bar', address: 'Sol 1' } },
      { location: { ...location, name: 'Bar', address: 'Sol 1' } },
    ],
    [
      'a contact',
      { contact: { phone_number: '+34 6', first_name: 'Bo', last_name: 'Li', user_id: 43 } },
      { contacts: [{ name: 'Bo Li', phones: ['+34 6'], user_id: '43' }] },
    ],
    [
      'a quote',
      { reply_to_message: { message_id: 3, from: bo, caption: 'old' } },
      { reply_to: { message_id: '3', user_id: '43', text: 'old' } },
    ],
    [
      "a topic's root, which is no quote",
      { reply_to_message: { message_id: 3, forum_topic_created: {} } },
      {},
    ],
    ['a forward', { forward_origin: { type: 'hidden_user' } }, { forwarded: true }],
    ['a payment', { successful_payment: charge }, { type: 'payment', payment }],
    ['a refund', { refunded_payment: charge }, { type: 'payment', payment: { ...payment, refunded: true } }],
    [
      'new members',
      { new_chat_members: [bo, self] },
      {
        type: 'membership',
        membership: { change: 'joined', members: [members.bo, members.self], is_self: true },
      },
    ],
    [
      'a member who left',
      { left_chat_member: bo },
      { type: 'membership', membership: { change: 'left', members: [members.bo] } },
    ],
    [
      "the old group's farewell",
      { chat: { id: -5 }, migrate_to_chat_id: -1005 },
      { type: 'other', migration },
    ],
    [
      "the new group's greeting",
      { chat: { id: -1005 }, migrate_from_chat_id: -5 },
      { type: 'other', migration },
    ],
    ['a pin', { pinned_message: { message_id: 3, photo } }, { type: 'other' }],
    ['a gift', { gift: {} }, { type: 'other' }],
    ['a date beyond any calendar', { date: 1e15 }, {}],
  ])('with %s', (_, fields, expected) => {
    const event = telegram.event(update(fields));
    expect(reading(event, 'platform_type', 'message_id', 'chat', 'user')).toEqual({
      type: 'message',
      ...expected,
    });
  });

  it.each([
    [{ is_topic_message: true, message_thread_id: 5 }, '5'],
    [{ message_thread_id: 5 }, undefined],
  ])('with %j is in the topic %s', (fields, threadId) => {
    expect(telegram.event(update({ chat: forum, ...fields })).chat.thread_id).toBe(threadId);
  });

  it.each([
    ['the customer', {}, undefined],
    ['the owner', { from: bo }, true],
    ["the owner's bot", { sender_business_bot: self }, true],
  ])('of a business, from %s, has the echo %s', (_, fields, echo) => {
    const payload = update({ business_connection_id: 'b1', text: 'hi', ...fields }, 'business_message');
    expect(telegram.event(payload).echo).toBe(echo);
  });
});

it.each([
  [forum, { status: 'left' }, { status: 'restricted', is_member: true }, 'joined'],
  [forum, { status: 'member' }, { status: 'left' }, 'left'],
  [forum, { status: 'restricted', is_member: true }, { status: 'restricted', is_member: false }, 'left'],
  [forum, { status: 'member' }, { status: 'kicked' }, 'banned'],
  [forum, { status: 'kicked' }, { status: 'left' }, 'changed'],
  [forum, { status: 'member' }, { status: 'administrator' }, 'changed'],
  [privateChat, { status: 'member' }, { status: 'kicked' }, 'blocked'],
  [privateChat, { status: 'kicked' }, { status: 'member' }, 'unblocked'],
])('in %j, going from %j to %j is %s', (where, old_chat_member, new_chat_member, change) => {
  const payload = update({ chat: where, old_chat_member, new_chat_member }, 'my_chat_member');
  expect(telegram.event(payload).membership).toMatchObject({ change, is_self: true });
});
