import { expect, it } from 'vitest';
import { moveCall } from '../../src/telegram/move-call.js';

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
