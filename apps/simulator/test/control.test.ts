import { describe, expect, it } from 'vitest';
import { SimulatorClient } from '../src/index.js';
import { startReceiver, startSimulator, telegramApi } from './support.js';

async function setUp(options = { controlToken: 'open' }) {
  const { sim } = await startSimulator(options);
  const receiver = await startReceiver();
  const bot = sim.telegram.addBot({ name: 'my bot', webhook: { url: receiver.url }, limits: false });
  const send = (chat_id, text) => telegramApi(sim, bot)('sendMessage', { chat_id, text });
  return { sim, receiver, send, client: new SimulatorClient({ url: sim.url, token: 'open' }) };
}

describe('the control API', () => {
  it('lists bots without their credentials', async () => {
    const { sim, client } = await setUp();
    sim.discord.addBot();
    expect(await client.bots()).toEqual([
      { name: 'my bot', channel: 'telegram', cursor: 0 },
      { name: 'discord-2', channel: 'discord', cursor: 0 },
    ]);
  });

  it('holds a conversation', async () => {
    const { client, receiver, send } = await setUp();
    await send(42, 'before');
    const { chat, cursor, answer } = await client.say('my bot', { user: 42, text: 'hello' });
    expect([chat, answer.ok, receiver.requests[0].json.message.text]).toEqual(['42', true, 'hello']);

    const polling = client.sent('my bot', { chat, after: cursor, waitMs: 20_000 });
    await send(43, 'elsewhere');
    await send(42, 'reply');
    const page = await polling;
    expect(page.sent).toMatchObject([{ text: 'reply' }]);
    expect(await client.sent('my bot', { chat, after: page.cursor, waitMs: 10 })).toEqual({
      sent: [],
      cursor: page.cursor,
    });

    await client.press('my bot', { user: 42, value: 'yes' });
    expect(receiver.requests[1].json.callback_query.data).toBe('yes');
  });

  it('starts over for a cursor from an earlier run', async () => {
    const { client, send } = await setUp();
    await send(42, 'a');
    expect(await client.sent('my bot', { chat: 42, after: 900 })).toMatchObject({
      sent: [{ text: 'a' }],
      cursor: 1,
    });
  });

  it('says what is wrong with a request', async () => {
    const { client } = await setUp();
    await expect(client.say('nobody', { user: 1, text: 'a' })).rejects.toThrow('no bot named "nobody"');
    await expect(client.say('my bot', { user: 'ana', text: 'a' })).rejects.toThrow('whole number');
    await expect(client.say('my bot', { user: 1, txt: 'a' })).rejects.toMatchObject({ status: 400 });
  });

  it('needs the token, and is off without one', async () => {
    await expect((await setUp({ controlToken: 'other' })).client.bots()).rejects.toMatchObject({
      status: 401,
    });
    await expect((await setUp({})).client.bots()).rejects.toMatchObject({ status: 404 });
  });
});
