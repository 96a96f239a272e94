import { expect, it } from 'vitest';
import { GatePace } from '../src/limits/gate-pace.js';

it.each([
  ['undisclosed', ['a', 'b', 'c'], [0, 0, 5000]],
  ['undisclosed', ['a', 'a', 'b'], [0, 0, 0]],
  ['route', ['a', 'b', 'c'], [0, 0, 0]],
  ['bot', ['a'], [5000]],
] as const)('pauses the bot after %s throttles of the chats %j for %j ms', (scope, chats, pausesMs) => {
  const gate = new GatePace();
  expect(
    chats.map((chat, index) => gate.noteThrottle(chat, { kind: 'throttled', scope, delayMs: 5000 + index })),
  ).toEqual(pausesMs);
});
