import { once } from 'node:events';
import { REST } from '@discordjs/rest';
import { WebSocketManager, WebSocketShardEvents } from '@discordjs/ws';
import { expect, it, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { until } from '../../../test/support/until.js';
import { discordApi, startReceiver, startSimulator } from './support.js';

const MESSAGES = (1 << 9) | (1 << 12);
const CONTENT = 1 << 15;
const GUILD_OF_SHARD_1 = String(1 << 22);

async function setUp(options = {}) {
  const { sim, advance } = await startSimulator();
  const bot = sim.discord.addBot({ limits: false, ...options });
  const api = discordApi(sim, bot);
  const { url } = (await api('/gateway/bot', undefined, { method: 'GET' })).body;

  async function connect(op, d) {
    const socket = new WebSocket(`${url}?v=10&encoding=json`);
    const frames = [];
    socket.on('message', (data) => frames.push(JSON.parse(data)));
    const closed = once(socket, 'close').then(([code]) => code);
    await once(socket, 'open');
    socket.send(JSON.stringify({ op, d: { token: bot.token, ...d } }));
    const next = (count) =>
      until(`${count} frames have come`, () => frames.length > count && frames.slice(1));
    return { socket, closed, next };
  }
  const identify = (d = {}) => connect(2, { intents: MESSAGES, properties: {}, ...d });
  const resume = (ready, seq) => connect(6, { session_id: ready.d.session_id, seq });
  return { sim, bot, api, advance, identify, resume };
}

it('serves the real client, which resumes with nothing missed', async () => {
  const { sim, bot } = await setUp();
  const rest = new REST({ api: sim.roots.discord }).setToken(bot.token);
  const manager = new WebSocketManager({ token: bot.token, intents: MESSAGES, rest });
  onTestFinished(() => manager.destroy());
  const texts = [];
  manager.on(WebSocketShardEvents.Dispatch, ({ t, d }) => t === 'MESSAGE_CREATE' && texts.push(d.content));
  await manager.connect();
  bot.gateway.drop();
  bot.gateway.write({ user: 1, text: 'missed' });
  await until('the message has come', () => texts.length > 0);
  expect(texts).toEqual(['missed']);
  expect(bot.gateway).toMatchObject({ identifyCount: 1, resumeCount: 1, connectedShards: [0] });
});

it.each([
  [4004, { token: 'other' }],
  [4010, { shard: [2, 2] }],
  [4013, { intents: 1 << 18 }],
  [4014, { intents: CONTENT }],
])('closes with %i', async (code, fields) => {
  const { identify } = await setUp({ gateway: { privilegedIntents: [] } });
  expect(await (await identify(fields)).closed).toBe(code);
});

it('spaces identifies, and resets the token when the budget is spent', async () => {
  const { api, identify } = await setUp({ limits: {}, gateway: { identifiesRemaining: 2 } });
  const first = await identify();
  await first.next(1);
  expect(await (await identify()).next(1)).toMatchObject([{ op: 9, d: false }]);
  await identify();
  expect(await first.closed).toBe(4004);
  expect((await api('/users/@me', undefined, { method: 'GET' })).status).toBe(401);
});

it.each([
  [4000, 0, [{ d: { content: 'b' } }, { t: 'RESUMED' }]],
  [4000, 180_000, [{ op: 9 }]],
  [1000, 0, [{ op: 9 }]],
])('resumes after close %i and %i ms, or does not', async (code, waitMs, expected) => {
  const { bot, identify, resume, advance } = await setUp();
  const first = await identify();
  const [ready] = await first.next(1);
  for (const text of ['a', 'b']) bot.gateway.write({ user: 1, text });
  first.socket.close(code);
  await first.closed;
  await until(
    'only a session that can resume is left',
    () => (advance(waitMs), bot.gateway.sessionCount === expected.length - 1),
  );
  expect(await (await resume(ready, 2)).next(expected.length)).toMatchObject(expected);
});

it('shards by guild, blanks content without the intent, and echoes sends', async () => {
  const { bot, api, identify } = await setUp();
  const shard = await identify({ shard: [1, 2] });
  await shard.next(1);
  expect((await bot.gateway.write({ user: 1, text: 'direct' }).accepted).ok).toBe(false);
  const mention = `<@${bot.applicationId}>`;
  for (const text of ['hidden', mention])
    bot.gateway.write({ user: 1, guild: GUILD_OF_SHARD_1, chat: 5, text });
  await api('/channels/5/messages', { content: 'own' });
  expect((await shard.next(4)).slice(1).map(({ d }) => d.content)).toEqual(['', mention, 'own']);
});

it.each(['the Gateway', 'a webhook'])('takes one callback for an interaction sent by %s', async (way) => {
  const { bot, api, identify } = await setUp();
  if (way === 'a webhook') bot.webhookUrl = (await startReceiver(() => ({ status: 202 }))).url;
  else await (await identify()).next(1);
  const { payload, accepted } = bot.say({ user: 1, text: 'hi' });
  const answer = () => api(`/interactions/${payload.id}/${payload.token}/callback`, { type: 5 });
  expect((await answer()).status).toBe(204);
  expect(await accepted).toMatchObject({ ok: true, body: { type: 5 } });
  expect((await answer()).body.code).toBe(40060);
});

it('forgets an interaction whose callback is late', async () => {
  const { bot, api, identify } = await setUp({ answerDeadlineMs: 20 });
  await (await identify()).next(1);
  const { payload, accepted } = bot.say({ user: 1, text: 'hi' });
  expect((await accepted).ok).toBe(false);
  expect((await api(`/interactions/${payload.id}/${payload.token}/callback`, { type: 5 })).body.code).toBe(
    10062,
  );
});
