import { expect, it } from 'vitest';
import { discordApi, formOf, startReceiver, startSimulator } from './support.js';

async function setUp(answer = () => ({ body: { type: 5 } }), options = {}) {
  const { sim, advance } = await startSimulator();
  const bot = sim.discord.addBot({
    webhookUrl: (await startReceiver(answer)).url,
    limits: false,
    ...options,
  });
  const api = (method, path, body) => discordApi(sim, bot)(path, body, { method });
  return { bot, api, advance };
}

const command = { name: 'order', description: 'Orders' };
const option = (name, required) => ({ type: 3, name, description: name, required });

it('records a file, a quote, an edit and what else was done, in order', async () => {
  const { bot, api } = await setUp();
  const quoted = bot.gateway.write({ user: 1, guild: 2, chat: 3, text: 'hi' }).payload.id;
  const payload_json = JSON.stringify({ content: 'Look', message_reference: { message_id: quoted } });
  const file = new File(['pixels'], 'a.png', { type: 'image/png' });
  const { id } = (await api('POST', '/channels/3/messages', formOf({ payload_json, 'files[0]': file }))).body;
  await api('PATCH', `/channels/3/messages/${id}`, { components: [] });
  await api('PUT', `/channels/3/messages/${quoted}/reactions/👍/@me`);
  await api('PUT', '/guilds/2/members/1/roles/4');
  await api('DELETE', `/channels/3/messages/${id}`);
  expect(bot.sent).toMatchObject([
    { replyTo: quoted, attachments: [{ kind: 'image', name: 'a.png', bytes: Buffer.from('pixels') }] },
    { text: 'Look', edited: true },
  ]);
  expect(bot.actions).toMatchObject([
    { name: 'react', sequence: 3, params: { emoji: '👍' } },
    { name: 'addRole', params: { guild: '2', user: '1', role: '4' } },
    { name: 'delete', chat: '3' },
  ]);
  expect((await api('PATCH', `/channels/3/messages/${quoted}`, {})).body.code).toBe(50005);
  expect(bot.invalidCount).toBe(1);
});

it.each([
  [10003, 'GET', '/channels/3', undefined],
  [10004, 'PUT', '/guilds/2/bans/1', {}],
  [10008, 'DELETE', '/channels/3/messages/9', undefined],
  [50035, 'POST', '/channels/3/messages', { content: 'a', message_reference: { message_id: '9' } }],
  [50035, 'POST', '/channels/3/messages', { embeds: [1, 2].map(() => ({ description: 'a'.repeat(3001) })) }],
  [50035, 'PUT', '/applications/7/commands', [{ ...command, name: 'Order' }]],
  [
    50035,
    'PUT',
    '/applications/7/commands',
    [{ ...command, options: [option('a', false), option('b', true)] }],
  ],
  [50001, 'PUT', '/applications/8/commands', []],
])('refuses with %i: %s %s', async (code, method, path, body) => {
  const { bot, api } = await setUp(undefined, { applicationId: '7' });
  expect((await api(method, path, body)).body.code).toBe(code);
  expect(bot.sequence).toBe(0);
});

it('keeps commands by scope, and learns channels from traffic', async () => {
  const { bot, api } = await setUp();
  bot.say({ user: 1, guild: 2, chat: 3, text: 'hi' });
  await api('PUT', `/applications/${bot.applicationId}/guilds/2/commands`, [command]);
  expect([bot.commands(), bot.commands(2), bot.commandPutCount]).toMatchObject([[], [command], 1]);
  expect((await api('GET', '/channels/3')).body.guild_id).toBe('2');
  expect((await api('POST', '/users/@me/channels', { recipient_id: '1' })).body).toMatchObject({
    id: '1',
    type: 1,
  });
});

it('stops thinking when the loading message is deleted', async () => {
  const { bot, api } = await setUp();
  const delivery = bot.say({ user: 1, text: 'hi' });
  await delivery.accepted;
  expect(bot.isThinking(delivery)).toBe(true);
  const original = `/webhooks/${bot.applicationId}/${delivery.payload.token}/messages/@original`;
  await api('DELETE', original);
  expect(bot.isThinking(delivery)).toBe(false);
  expect((await api('PATCH', original, { content: 'late' })).body.code).toBe(10008);
});

it.each([
  [45, true],
  [46, false],
])('judges a modal with a title of %i characters', async (length, ok) => {
  const components = [{ type: 18, label: 'Why', component: { type: 4, custom_id: 'why', style: 1 } }];
  const { bot } = await setUp(() => ({
    body: { type: 9, data: { custom_id: 'm', title: 'a'.repeat(length), components } },
  }));
  expect((await bot.say({ user: 1, text: '/ask' }).accepted).ok).toBe(ok);
  expect((await bot.submit({ user: 1, customId: 'm', fields: { why: 'a' } }).accepted).ok).toBe(false);
});

it('retries a webhook event until it gets 204', async () => {
  const { bot } = await setUp((_, index) => ({ status: index === 0 ? 200 : 204 }), {
    eventRetryDelaysMs: [1],
  });
  expect(await bot.event('ENTITLEMENT_CREATE', { id: '1' }).accepted).toMatchObject({
    ok: true,
    attempts: 2,
  });
});

it("expires an attachment's URL, and signs it anew with the message", async () => {
  const { bot, api, advance } = await setUp();
  const { payload } = bot.gateway.write({ user: 1, attachments: [{ kind: 'image', bytes: 'pixels' }] });
  advance(24 * 3_600_000);
  expect((await fetch(payload.attachments[0].url)).status).toBe(404);
  const { attachments } = (await api('GET', `/channels/1/messages/${payload.id}`)).body;
  expect(await (await fetch(attachments[0].url)).text()).toBe('pixels');
});
