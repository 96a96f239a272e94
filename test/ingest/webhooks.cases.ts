import { once } from 'node:events';
import { connect } from 'node:net';
import { describe, expect, it } from 'vitest';
import { range } from '../support/bots.js';
import { ask } from '../support/exchanges.js';
import { context, MIB, observedBot, post, problem, user } from './shared.js';

const CHANNELS = ['telegram', 'discord', 'whatsapp'] as const;

describe.concurrent('webhooks', () => {
  it('cuts off a caller that sends its headers or its body too slowly', async () => {
    const bot = await context.relevo.addBot('telegram');
    const start = `POST /webhooks/telegram/${bot.name} HTTP/1.1\r\nHost: relevo\r\n`;
    const answers = [`${start}X-Slow: `, `${start}Content-Length: 100000\r\n\r\n`].map(async (opening) => {
      let answer = '';
      const socket = connect(context.relevo.processes[0].port, '127.0.0.1');
      socket
        .on('data', (data) => (answer += data.toString()))
        .on('error', () => undefined)
        .write(opening);
      const dripping = setInterval(() => socket.write('x'), 700);
      await once(socket, 'close').catch(() => undefined);
      clearInterval(dripping);
      return answer.split('\r\n')[0];
    });
    expect(await ask(bot, { user, text: 'meanwhile' })).toBe('echo meanwhile');
    expect(await Promise.all(answers)).toEqual(range(2).map(() => 'HTTP/1.1 408 Request Timeout'));
  });

  it.each(CHANNELS)('refuses on %s what is unsigned, misdirected, too large or not JSON', async (channel) => {
    const bot = await context.relevo.addBot(channel);
    const otherChannel = CHANNELS.find((other) => other !== channel);
    expect(await post(`/webhooks/${channel}/${bot.name}`)).toMatchObject(problem(401));
    expect(await post(`/webhooks/${channel}/nobody`)).toMatchObject(problem(404));
    expect(await post(`/webhooks/${otherChannel}/${bot.name}`)).toMatchObject(problem(404));

    const answerTo = (body: string) => bot.post(body, { once: true }).accepted;
    expect(await answerTo('{"cut":')).toMatchObject({
      status: 400,
      body: expect.stringContaining('not valid JSON'),
    });
    expect(await answerTo('')).toMatchObject({ status: 400 });
    expect(await answerTo('['.repeat(100_000) + ']'.repeat(100_000))).toMatchObject({
      status: 400,
      body: expect.stringContaining('64 levels'),
    });
    expect(await answerTo(`"${'x'.repeat(4 * MIB - 1)}"`)).toMatchObject({
      status: 413,
      body: expect.stringContaining(`${4 * MIB} bytes`),
    });
    expect(await ask(bot, { user, text: '/say fine' })).toBe('echo /say fine');
  });

  it('refuses malformed signatures, paths and headers in the same format', async () => {
    const [discord, whatsapp] = await Promise.all([
      context.relevo.addBot('discord'),
      context.relevo.addBot('whatsapp'),
    ]);
    const headers = {
      'x-signature-ed25519': 'zz',
      'x-signature-timestamp': 'never',
      'x-hub-signature-256': 'sha256=é',
    };
    expect(await post(`/webhooks/discord/${discord.name}`, { headers })).toMatchObject(problem(401));
    expect(await post(`/webhooks/whatsapp/${whatsapp.name}`, { headers })).toMatchObject(problem(401));
    expect(await post('/webhooks/telegram/%00')).toMatchObject(problem(404));
    expect(await post('/webhooks/telegram/%zz')).toMatchObject(problem(400));
    expect(await post(`/webhooks/telegram/${'x'.repeat(500)}`)).toMatchObject(problem(404));
    expect(
      await post(`/webhooks/discord/${discord.name}`, { headers: { 'content-type': ';' } }),
    ).toMatchObject(problem(415));
  });

  it("does not take one bot's signature for another's", async () => {
    for (const channel of CHANNELS) {
      const [own, other] = await Promise.all(range(2).map(() => context.relevo.addBot(channel)));
      other.webhookUrl = own.webhookUrl;
      expect(await other.post({ type: 1 }, { once: true }).accepted).toMatchObject({ status: 401 });
    }
  });

  it.each(CHANNELS)(
    'carries NUL and lone surrogates on %s to the handler, and answers without them',
    async (channel) => {
      const { bot, handler } = await observedBot(channel);
      const text = '/say a\0b\ud800c';
      expect(await ask(bot, { user, name: 'N\0\udc00', text })).toBe('/say ab\ufffdc');
      expect(handler.calls[0].event.text).toBe(text);
    },
  );
});
