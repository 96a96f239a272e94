import { expect, it } from 'vitest';
import { interaction } from '../fixtures.js';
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

it.each([
  ['a command', {}, true],
  ['a button', { type: 3, data: { custom_id: 'yes' } }, false],
  ['a modal from a command', { type: 5 }, true],
  ['a modal from a message', { type: 5, message: { id: '8' } }, false],
])('answers %s through its token', (_, fields, fills_placeholder) => {
  expect(discord.replyTo(interaction(fields)).interaction).toMatchObject({
    token: 'interaction-token',
    fills_placeholder,
  });
});

it('does not answer an interaction of an unknown kind', () => {
  expect(discord.replyTo(interaction({ type: 99 }))).toBeUndefined();
});

it.each([
  [{ kind: 'group', guild_id: '1201' }, { id: '5' }, '1201'],
  [{ kind: 'private' }, { id: '5' }, 'none'],
  [{ kind: 'private' }, undefined, undefined],
  [{ kind: 'group' }, { id: '5' }, undefined],
])('answers anything else in its channel, vouching for no more than it knows: %j', (chat, user, guild_id) => {
  const event = discord.toEvent({
    type: 'message',
    platform_type: 'message_create',
    chat: { id: '1301', ...chat },
    user,
    attachments: [],
    raw: {},
  });
  expect(discord.adapter.replyDestination(event)).toEqual({ ...channel, guild_id });
});
