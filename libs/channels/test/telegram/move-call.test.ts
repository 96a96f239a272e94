import { expect, it } from 'vitest';
import { moveCall, moveReply } from '../../src/telegram/move-call.js';

const SUPERGROUP = -1001234567890;

it.each([
  ['banChatMember', { chat_id: -5, user_id: 42 }, { chat_id: SUPERGROUP, user_id: 42 }],
  ['sendDice', { chat_id: '-5', reply_parameters: { message_id: 7 } }, { chat_id: `${SUPERGROUP}` }],
  [
    'copyMessage',
    { chat_id: -5, from_chat_id: 42, message_id: 7 },
    { chat_id: SUPERGROUP, from_chat_id: 42, message_id: 7 },
  ],
  [
    'copyMessage',
    { chat_id: -5, from_chat_id: -5, message_id: 7 },
    { chat_id: SUPERGROUP, from_chat_id: -5, message_id: 7 },
  ],
  ['copyMessage', { chat_id: -5, from_chat_id: -6, message_id: 7 }, undefined],
  ['deleteMessages', { chat_id: -5, message_ids: [7] }, undefined],
  ['pinChatMessage', { chat_id: -5, message_id: 7 }, undefined],
  ['getChat', { chat_id: SUPERGROUP }, undefined],
  ['getMe', undefined, undefined],
])('moves %s %j to %j', (method, params, moved) => {
  expect(moveCall({ method, params }, `${SUPERGROUP}`)).toEqual(
    moved && { call: { method, params: moved }, from: '-5' },
  );
});

const forward = (from_chat_id) => ({
  native: { telegram: { method: 'forwardMessage', from_chat_id, message_id: 7 } },
});

it.each([
  [{ text: 'hi', reply_to: '7' }, { text: 'hi' }],
  [
    { native: { telegram: { text: 'hi', reply_parameters: { message_id: 7 }, reply_to_message_id: 7 } } },
    { native: { telegram: { text: 'hi' } } },
  ],
  [forward(42), forward(42)],
  [forward(-6), undefined],
  [{ text: 'hi', edit: '7' }, undefined],
  [{ delete: true }, undefined],
  [{ react: { emoji: '👍' } }, undefined],
])('moves the reply %j to %j', (reply, moved) => {
  expect(moveReply(reply, '-5')).toEqual(moved);
});
