import { expect, it } from 'vitest';
import { harness } from '../support.js';

const discord = harness('discord');
const channel = { chat_id: '1301' };

it.each([
  [channel, channel],
  [{ chat_id: '../guilds/1' }, { path: ['chat_id'] }],
  [{ ...channel, thread_id: '5' }, { path: ['thread_id'] }],
  [{ ...channel, account_id: '5' }, { path: ['account_id'] }],
])('checks a send to %j', (request, expected) => {
  expect(discord.sendTo(request)).toMatchObject(expected);
});
