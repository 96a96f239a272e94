import { createPublicKey, verify } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { deferred, discordApi, startReceiver, startSimulator, statusesOf, times } from './support.js';

async function setUp(answer = () => ({ body: { type: 5 } }), options = {}) {
  const { sim, advance } = await startSimulator();
  const receiver = await startReceiver(answer);
  const bot = sim.discord.addBot({ webhookUrl: receiver.url, ...options });
  const api = discordApi(sim, bot);
  const hook = ({ payload }) => `/webhooks/${bot.applicationId}/${payload.token}`;
  return {
    advance,
    receiver,
    bot,
    api,
    send: (channel, body = {}, headers = {}) =>
      api(`/channels/${channel}/messages`, { content: 'hi', ...body }, { headers }),
    edit: (delivery, body = { content: 'done' }) =>
      api(`${hook(delivery)}/messages/@original`, body, { method: 'PATCH' }),
    followUp: (delivery) => api(hook(delivery), { content: 'more' }),
  };
}

const button = (fields = {}) => ({ type: 2, style: 1, label: 'A', custom_id: 'a', ...fields });
const rows = (...lists) => ({ components: lists.map((components) => ({ type: 1, components })) });
const distinctButtons = (count) =>
  Array.from({ length: count }, (_, index) => button({ custom_id: `b${index}` }));

describe('interactions', () => {
  it('signs with the key of the given seed, and forges with another', async () => {
    // The first test vector of RFC 8032.
    const privateKey = '9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60';
    const publicKey = 'd75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a';
    const x = Buffer.from(publicKey, 'hex').toString('base64url');
    const key = createPublicKey({ key: { kty: 'OKP', crv: 'Ed25519', x }, format: 'jwk' });
    const { bot } = await setUp(
      ({ headers, raw }) => {
        const signed = Buffer.from(headers['x-signature-timestamp'] + raw);
        const isGenuine = verify(null, signed, key, Buffer.from(headers['x-signature-ed25519'], 'hex'));
        return isGenuine ? { body: { type: 1 } } : { status: 401 };
      },
      { privateKey },
    );
    expect(bot.publicKey).toBe(publicKey);
    expect(await bot.ping().accepted).toEqual({ ok: true, status: 200, body: { type: 1 }, attempts: 1 });
    expect(await bot.forge({ user: 1, text: 'ñ' }).accepted).toMatchObject({ ok: false, status: 401 });
  });

  it('turns text into slash commands, from a member or a user', async () => {
    const { bot } = await setUp();
    const inGuild = bot.say({ user: '7', guild: '12', chat: '13', text: '/order two teas' }).payload;
    expect(inGuild).toMatchObject({
      guild_id: '12',
      channel_id: '13',
      member: { user: { id: '7' } },
      authorizing_integration_owners: { 0: '12' },
      data: { name: 'order', options: [{ name: 'text', value: 'two teas' }] },
    });
    expect(inGuild).not.toHaveProperty('user');
    expect(Date.now() - Number(BigInt(inGuild.id) >> 22n) - 1_420_070_400_000).toBeLessThan(5000);
    expect(bot.say({ user: '7', text: 'hello' }).payload).toMatchObject({
      channel_id: '7',
      user: { id: '7' },
      data: { name: 'say', options: [{ value: 'hello' }] },
    });
  });

  it('knows the token only from the defer on, and for 15 minutes', async () => {
    const defer = deferred();
    const { bot, edit, followUp, advance } = await setUp(() => defer.promise);
    const delivery = bot.say({ user: 1, text: 'hi' });
    expect(await edit(delivery)).toMatchObject({ status: 404, body: { code: 10015 } });
    defer.resolve({ body: { type: 5 } });
    await delivery.accepted;
    await edit(delivery);
    await followUp(delivery);
    expect(bot.sentTo(1).map(({ via }) => via)).toEqual(['original', 'follow_up']);
    advance(15 * 60_000);
    expect(await followUp(delivery)).toMatchObject({ status: 401, body: { code: 50027 } });
  });

  it('fills the loading message with a follow-up that comes first', async () => {
    const { bot, followUp } = await setUp();
    const delivery = bot.say({ user: 1, text: 'hi' });
    await delivery.accepted;
    await followUp(delivery);
    expect(bot.sent).toMatchObject([{ via: 'original', text: 'more' }]);
  });

  it("makes the component's message the original after a silent defer", async () => {
    const { bot, send, edit } = await setUp(() => ({ body: { type: 6 } }));
    const { body: message } = await send(1, rows([button()]));
    const delivery = bot.press({ user: 1, value: 'a' });
    await delivery.accepted;
    expect((await edit(delivery)).body.id).toBe(message.id);
  });

  it('presses an option of a select', async () => {
    const { bot, send } = await setUp();
    await send(1, rows([{ type: 3, custom_id: 'size', options: [{ label: 'Small', value: 's' }] }]));
    expect(bot.press({ user: 1, value: 's' }).payload.data).toEqual({
      component_type: 3,
      custom_id: 'size',
      values: ['s'],
    });
  });

  it('records a message given as the first answer, once', async () => {
    const { bot } = await setUp(() => ({ body: { type: 4, data: { content: 'Sorry', flags: 64 } } }));
    const delivery = bot.say({ user: 1, text: 'hi' });
    await delivery.accepted;
    await bot.repeat(delivery).accepted;
    expect(bot.sent).toMatchObject([{ via: 'original', text: 'Sorry', body: { flags: 64 } }]);
  });

  it.each([
    ['late', () => deferred().promise],
    ['a server error', () => ({ status: 503 })],
    ['of a type that a command does not allow', () => ({ body: { type: 6 } })],
    ['not labelled as JSON', () => ({ body: '{"type":5}' })],
    ['an empty message', () => ({ body: { type: 4, data: {} } })],
  ])('gives up when the answer is %s', async (_, answer) => {
    const { bot, edit } = await setUp(answer, { answerDeadlineMs: 300 });
    const delivery = bot.say({ user: 1, text: 'hi' });
    expect(await delivery.accepted).toMatchObject({ ok: false, attempts: 1 });
    expect((await edit(delivery)).body.code).toBe(10015);
  });
});

describe('channel messages', () => {
  it.each([
    ['a wrong token', {}, { authorization: 'Bot other' }, 401, 0],
    ['a foreign User-Agent', {}, { 'user-agent': 'node' }, 403, 40333],
    ['a wrong Content-Type', {}, { 'content-type': 'text/plain' }, 400, 50035],
    ['a blank message', { content: ' ' }, {}, 400, 50006],
    ['long content', { content: 'a'.repeat(2001) }, {}, 400, 50035],
    ['a long nonce', { nonce: 'a'.repeat(26) }, {}, 400, 50035],
    ['six buttons in a row', rows(distinctButtons(6)), {}, 400, 50035],
    ['six rows', rows(...distinctButtons(6).map((item) => [item])), {}, 400, 50035],
    ['a repeated custom_id', rows([button()], [button()]), {}, 400, 50035],
    ['a long custom_id', rows([button({ custom_id: 'a'.repeat(101) })]), {}, 400, 50035],
    ['a link with a custom_id', rows([button({ style: 5, url: 'https://example.test' })]), {}, 400, 50035],
  ])('refuses %s', async (_, body, headers, status, code) => {
    const { bot, send } = await setUp();
    expect(await send(1, body, headers)).toMatchObject({ status, body: { code } });
    expect(bot.sent).toEqual([]);
  });

  it('points at the faulty field, and counts code points', async () => {
    const { send } = await setUp();
    const { body } = await send(1, rows([button({ label: 'a'.repeat(81) })]));
    expect(body.errors.components[0].components[0].label._errors[0].message).toContain('80');
    expect((await send(1, { content: '😀'.repeat(2000) })).status).toBe(200);
  });

  it('returns the earlier message for an enforced nonce, in any channel, for a while', async () => {
    const { bot, send, advance } = await setUp();
    const enforced = { nonce: 'n1', enforce_nonce: true };
    const first = await send(1, enforced);
    expect((await send(2, enforced)).body).toEqual(first.body);
    expect([bot.sentCount, bot.deduplicatedCount]).toEqual([1, 1]);
    await send(1, { nonce: 'n1' });
    advance(120_000);
    await send(1, enforced);
    expect(bot.sentCount).toBe(3);
  });

  it('has no other routes', async () => {
    const { api } = await setUp();
    expect((await api('/guilds/1/roles', {})).body).toEqual({ message: '404: Not Found', code: 0 });
  });
});

describe('limits', () => {
  it("announces a channel's bucket, and keeps to what it announced", async () => {
    const { send, advance } = await setUp();
    await statusesOf(4, () => send(1));
    advance(1500);
    expect((await send(1)).headers).toMatchObject({
      'x-ratelimit-limit': '5',
      'x-ratelimit-remaining': '0',
      'x-ratelimit-reset-after': '5.000',
    });
    expect(await send(1)).toMatchObject({
      status: 429,
      body: { retry_after: 3.5, global: false },
      headers: { 'retry-after': '4', 'x-ratelimit-scope': 'user' },
    });
    expect((await send(2)).headers['x-ratelimit-remaining']).toBe('4');
    advance(5000);
    expect(await statusesOf(5, () => send(1))).toEqual(times(5, 200));
  });

  it('exempts interactions from the global limit, but not from their own', async () => {
    const { bot, send, followUp } = await setUp();
    expect(await statusesOf(50, (index) => send(index + 1))).toEqual(times(50, 200));
    expect(await send(99)).toMatchObject({
      body: { global: true },
      headers: { 'x-ratelimit-global': 'true' },
    });
    const delivery = bot.say({ user: 1, text: 'hi' });
    await delivery.accepted;
    expect(await statusesOf(6, () => followUp(delivery))).toEqual([...times(5, 200), 429]);
  });
});

it('refuses an inline answer without a DiscordBot User-Agent', async () => {
  const { sim } = await startSimulator();
  const { url } = await startReceiver(() => ({ body: { type: 5 }, headers: { 'user-agent': 'node' } }));
  expect(
    await sim.discord.addBot({ webhookUrl: url }).say({ user: 42, text: '/hello' }).accepted,
  ).toMatchObject({
    ok: false,
    error: expect.stringContaining('User-Agent'),
  });
});
