import { expect, it } from 'vitest';
import { placementOf } from '../src/sending/plan.js';

const reply = { bot_id: 'shop', channel: 'telegram', to: { chat_id: '1' }, content: { text: 'hi' } };

it("puts a broadcast's message behind replies by what it is, so also when its dead letter is retried", () => {
  expect(placementOf(reply, undefined).bulk).toBe(false);
  expect(placementOf({ ...reply, broadcast_id: 'sale' }, undefined).bulk).toBe(true);
});
