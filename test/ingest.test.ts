import { once } from 'node:events';
import { connect } from 'node:net';
import { beforeAll, describe, expect, it } from 'vitest';
import type { DiscordBot, TelegramBot, WhatsAppApp } from '../apps/simulator/src/index.js';
import { credentialsOf, NO_LIMITS, range } from './support/bots.js';
import { ask, eventsAt, receivedBy } from './support/exchanges.js';
import { useInstallation } from './support/fixture.js';
import { ONE_PROCESS } from './support/installation.js';
import { nested, telegramMessage } from './support/payloads.js';
import type { ServiceProcess } from './support/service-process.js';
import { until } from './support/until.js';

const context = useInstallation(ONE_PROCESS);

const CHANNELS = ['telegram', 'discord', 'whatsapp'] as const;
const MIB = 1024 * 1024;
const user = 15550001;

/** A tenant that answers every message with its own id. */
const tenantNamed = (id: string) => ({
  id,
  routes: [{ when: { type: 'message' }, reply: { text: `${id}: {{text}}` } }],
});

/** A bot whose handler takes every event, and repeats the text of a message. */
async function observedBot<Bot extends TelegramBot | DiscordBot | WhatsAppApp>(
  channel: Bot['channel'],
  options = {},
) {
  const handler = await context.relevo.handler(({ type, text }) =>
    type === 'message' && text ? { replies: [{ text: text.slice(0, 100) }] } : undefined,
  );
  return {
    handler,
    bot: await context.relevo.addBot<Bot>(channel, { routes: [{ http: handler.action }], ...options }),
  };
}

async function post(path: string, init: RequestInit = {}) {
  const response = await fetch(context.relevo.processes[0].url + path, {
    method: 'POST',
    body: '{}',
    ...init,
  });
  return {
    status: response.status,
    type: response.headers.get('content-type')?.split(';')[0],
    body: await response.json(),
  };
}

const problem = (status: number) => ({ status, type: 'application/problem+json', body: { status } });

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

describe.concurrent('Telegram', () => {
  it('handles updates whose ids start again lower', async () => {
    const { bot } = await observedBot<TelegramBot>('telegram');
    for (const update_id of [900_000, 7])
      await bot.post({ ...telegramMessage(bot, user, { text: `${update_id}` }), update_id }).accepted;
    expect(await receivedBy(bot, user, 2)).toEqual(['900000', '7']);
  });

  it('does not take the same update_id on two bots for a repeat', async () => {
    const bots = await Promise.all(range(2).map(() => context.relevo.addBot<TelegramBot>('telegram')));
    const update = telegramMessage(bots[0], user, { text: 'same' });
    for (const bot of bots) await bot.post(update, { once: true }).accepted;
    expect(await Promise.all(bots.map((bot) => receivedBy(bot, user)))).toEqual([
      ['echo same'],
      ['echo same'],
    ]);
  });

  it('answers once when copies of an update arrive together', async () => {
    const bot = await context.relevo.addBot<TelegramBot>('telegram');
    const update = telegramMessage(bot, user, { text: 'copy' });
    await Promise.all(range(20).map(() => bot.post(update, { once: true }).accepted));
    bot.say({ user, text: 'last' });
    expect(await receivedBy(bot, user, 2)).toEqual(['echo copy', 'echo last']);
  });

  it('hands on unknown kinds and updates with missing or mistyped fields, whole', async () => {
    const { bot, handler } = await observedBot<TelegramBot>('telegram');
    const updates = [
      { update_id: 1, invented_next_year: { id: 1 } },
      { update_id: 2 },
      { update_id: 3, message: null },
      { update_id: 4, message: { chat: 'none', from: [], text: 7 } },
      { update_id: 5, callback_query: {} },
      { message: { chat: { id: 'a\0' } } },
      telegramMessage(bot, user, { deep: nested(62) }),
      [],
      null,
    ];
    for (const update of updates)
      expect(await bot.post(JSON.stringify(update), { once: true }).accepted).toMatchObject({ status: 200 });

    const events = await eventsAt(handler, updates.length);
    expect(events.map(({ raw }) => raw)).toEqual(expect.arrayContaining(updates));
    expect(events).toContainEqual(
      expect.objectContaining({ type: 'other', platform_type: 'invented_next_year' }),
    );
    expect(await ask(bot, { user, text: 'still here' })).toBe('still here');
  });
});

describe.concurrent('Discord', () => {
  it('answers a PING and defers a command and a press, then fills in the replies', async () => {
    const handler = await context.relevo.handler(() => ({ replies: [{ text: 'one' }, { text: 'two' }] }));
    const bot = await context.relevo.addBot<DiscordBot>('discord', { routes: [{ http: handler.action }] });
    const ping = bot.ping();
    expect(await ping.accepted).toMatchObject({ ok: true, body: { type: 1 } });
    expect(await bot.forge(ping).accepted).toMatchObject({ status: 401 });
    expect(await bot.say({ user, text: '/go' }).accepted).toMatchObject({ ok: true, body: { type: 5 } });
    expect(await bot.press({ user, value: 'more' }).accepted).toMatchObject({ ok: true, body: { type: 6 } });

    await receivedBy(bot, user, 4);
    expect(bot.sent.map(({ via }) => via)).toEqual(['original', 'follow_up', 'follow_up', 'follow_up']);
    expect((await eventsAt(handler)).map(({ type }) => type)).toEqual(['message', 'button']);
  });

  it('gives each guild to its tenant, and the rest to no one until there is a fallback', async () => {
    const { relevo } = context;
    const bot = relevo.simulate('discord', { limits: false });
    const [first, second, unlisted] = ['1200000000000000001', '1200000000000000002', '1200000000000000003'];
    const shared = {
      ...credentialsOf(bot),
      tenant: 'guild-a',
      guilds: { [first]: 'guild-a', [second]: 'guild-b' },
    };
    await relevo.apply({ tenants: ['guild-a', 'guild-b', 'guild-rest'].map(tenantNamed), bots: [shared] });
    const askIn = (guild?: string) => ask(bot, { user, guild, text: '/hi' });

    expect([await askIn(first), await askIn(second)]).toEqual(['guild-a: /hi', 'guild-b: /hi']);
    for (const guild of [unlisted, undefined]) {
      expect(await bot.say({ user, guild, text: '/early' }).accepted).toMatchObject({
        ok: true,
        body: { data: { content: expect.stringContaining('not available') } },
      });
    }
    await relevo.apply({ bots: [{ ...shared, fallback_tenant: 'guild-rest' }] });
    expect([await askIn(unlisted), await askIn()]).toEqual(['guild-rest: /hi', 'guild-rest: /hi']);
    expect(bot.sent.filter(({ text }) => text.includes('/early'))).toEqual([]);
  });

  it('hands on unknown kinds and interactions with missing fields', async () => {
    const { bot, handler } = await observedBot<DiscordBot>('discord');
    const interactions = [{ id: '1', type: 99 }, { type: 2 }, { id: '2', type: 3, data: 'none', member: 7 }];
    for (const interaction of interactions) bot.post(interaction);
    expect(await eventsAt(handler, 3)).toEqual(
      expect.arrayContaining(interactions.map((raw) => expect.objectContaining({ type: 'other', raw }))),
    );
  });
});

describe.concurrent('WhatsApp', () => {
  /** An app with a number for each of `tenants`. Relevo is not told of a number whose tenant is undefined. */
  async function sharedApp(...tenants: (string | undefined)[]) {
    const { relevo } = context;
    const app = relevo.simulate<WhatsAppApp>('whatsapp', {
      limits: false,
      statuses: false,
      numbers: tenants.map(() => ({})),
    });
    const credentials = credentialsOf(app);
    const configure = (owners: (string | undefined)[]) =>
      relevo.apply({
        tenants: [...new Set(owners)].filter((id) => id !== undefined).map(tenantNamed),
        bots: [
          {
            ...credentials,
            tenant: owners[0],
            limits: NO_LIMITS,
            numbers: credentials.numbers
              ?.map((number, index) => ({ ...number, tenant: owners[index] }))
              .filter(({ tenant }) => tenant),
          },
        ],
      });
    await configure(tenants);
    return { app, configure, numbers: app.numbers.map(({ phoneNumberId }) => phoneNumberId) };
  }

  it('completes the handshake only with the right token', async () => {
    const app = await context.relevo.addBot<WhatsAppApp>('whatsapp');
    expect(await app.handshake()).toMatchObject({ ok: true, status: 200 });
    expect(await app.handshake('wrong')).toMatchObject({ ok: false, status: 403 });
    expect(await post(`/webhooks/whatsapp/${app.name}`, { method: 'GET', body: undefined })).toMatchObject(
      problem(403),
    );
  });

  it("answers every item of a batch once and in order, from its own number as that number's tenant", async () => {
    const tenants = ['number-a', 'number-b', 'number-a'];
    const { app, numbers } = await sharedApp(...tenants);
    const batch = app.sayAll(
      range(30).map((index) => ({ user, number: numbers[index % 3], text: `${index}` })),
    );
    await batch.accepted;
    // Meta may repeat items in a batch of another shape.
    await app.post({ ...batch.payload, entry: batch.payload.entry.slice(1) }).accepted;
    await app.sayAll(numbers.map((number) => ({ user, number, text: 'last' }))).accepted;

    await receivedBy(app, user, 33);
    numbers.forEach((number, index) => {
      const texts = [...range(10).map((round) => round * 3 + index), 'last'].map(
        (text) => `${tenants[index]}: ${text}`,
      );
      expect(app.sent.filter(({ account }) => account === number).map(({ text }) => text)).toEqual(texts);
    });
  });

  it('lets no malformed item hold up the rest of its batch', async () => {
    const { app, numbers } = await sharedApp('malformed');
    const change = (messages: unknown[]) => ({
      field: 'messages',
      value: { metadata: { phone_number_id: numbers[0] }, messages },
    });
    const message = (id: string) => ({ id, from: `${user}`, type: 'text', text: { body: id } });
    const entry = [
      null,
      {
        changes: [
          7,
          change([
            message('one'),
            null,
            { id: 'bare' },
            { ...message('odd'), type: 'hologram' },
            message('two'),
          ]),
        ],
      },
      {
        changes: [
          { field: 'messages', value: { messages: [message('numberless')] } },
          change([message('three')]),
        ],
      },
    ];
    expect(await app.post({ entry }).accepted).toMatchObject({ status: 200, attempts: 1 });

    expect(await receivedBy(app, user, 3)).toEqual(['malformed: one', 'malformed: two', 'malformed: three']);
    expect(await context.relevo.deadLetters(app, 3)).toMatchObject(
      range(3).map(() => ({ stage: 'ingest', reason: 'malformed_item' })),
    );
  });

  it('keeps the messages of an unlisted number, and answers them in order when they are retried', async () => {
    const { relevo } = context;
    const { app, configure, numbers } = await sharedApp('listed', undefined);
    const texts = range(8).map(String);
    const batch = app.sayAll([
      { user, text: 'hi' },
      ...texts.map((text) => ({ user, number: numbers[1], text })),
    ]);
    expect(await receivedBy(app, user)).toEqual(['listed: hi']);
    const [letter] = await relevo.deadLetters(app, texts.length);
    expect(letter).toMatchObject({
      tenant_id: null,
      stage: 'ingest',
      reason: 'unknown_number',
      detail: expect.stringContaining(numbers[1]),
    });
    expect(await relevo.api('POST', `/v1/dead-letters/${letter.id}/retry`)).toMatchObject({ status: 409 });

    await configure(['listed', 'late']);
    expect((await relevo.api('POST', '/v1/dead-letters/retry', { bot_id: app.name })).body).toMatchObject({
      done: texts.length,
    });
    await receivedBy(app, user, 1 + texts.length);
    await app.repeat(batch).accepted;
    await ask(app, { user, number: numbers[1], text: 'last' });
    expect(await receivedBy(app, user)).toEqual([
      'listed: hi',
      ...[...texts, 'last'].map((text) => `late: ${text}`),
    ]);
  });
});

describe('large bodies', () => {
  it('takes a 3 MB WhatsApp batch', async () => {
    const routes = [{ reply: { text: '{{command.name}}' } }];
    const app = await context.relevo.addBot<WhatsAppApp>('whatsapp', {
      routes,
      simulator: { statuses: false },
    });
    const batch = app.sayAll(
      range(800).map((index) => ({ user: user + (index % 100), text: `/n${index} ${'x'.repeat(3900)}` })),
    );
    expect(JSON.stringify(batch.payload).length).toBeGreaterThan(3 * MIB);
    expect(await batch.accepted).toMatchObject({ status: 200 });

    for (const chat of range(100))
      expect(await receivedBy(app, user + chat, 8)).toEqual(
        range(8).map((round) => `n${round * 100 + chat}`),
      );
  });

  it('takes one update of exactly 4 MiB', async () => {
    const { bot, handler } = await observedBot<TelegramBot>('telegram');
    const update = telegramMessage(bot, user, { text: '/big ' });
    const padding = 'x'.repeat(4 * MIB - JSON.stringify(update).length);
    expect(await bot.post(JSON.stringify(update).replace('/big ', `/big ${padding}`)).accepted).toMatchObject(
      { status: 200 },
    );
    expect((await eventsAt(handler))[0].command?.args.length).toBe(padding.length);
  });
});

describe('with a second replica that has RELEVO_PUBLIC_URL', () => {
  let second: ServiceProcess;
  beforeAll(async () => {
    const { relevo } = context;
    second = await relevo.launch(['ingest-telegram', 'tenant-config'], {
      RELEVO_PUBLIC_URL: `${relevo.processes[0].url}/`,
    });
    await second.ready();
  });

  const registrationOf = async (bot: TelegramBot) =>
    (await context.relevo.api('GET', `/v1/bots/${bot.name}`)).body.webhook_registration;
  const polledBot = (simulator: object = { webhook: undefined }) =>
    context.relevo.addBot<TelegramBot>('telegram', {
      simulator,
      bot: { mode: 'polling', webhook_secret: undefined },
    });

  it.concurrent('registers a webhook, and again when its secret changes', async () => {
    const { relevo } = context;
    const bot = await relevo.addBot<TelegramBot>('telegram', {
      simulator: { webhook: undefined },
      bot: { webhook_secret: 'first' },
    });
    await until(
      'the webhook is registered',
      async () => (await registrationOf(bot))?.status === 'registered',
    );
    expect(bot.webhook).toEqual({
      url: `${relevo.processes[0].url}/webhooks/telegram/${bot.name}`,
      secret: 'first',
    });
    expect(await ask(bot, { user, text: 'one' })).toBe('echo one');

    await relevo.apply({ bots: [{ ...credentialsOf(bot), tenant: bot.name, webhook_secret: 'second' }] });
    await until('Telegram has the new secret', () => bot.webhook?.secret === 'second');
    expect(await ask(bot, { user, text: 'two' })).toBe('echo two');
  });

  it.concurrent('shows why Telegram refused a registration', async () => {
    const bot = await context.relevo.addBot<TelegramBot>('telegram', {
      bot: { token: '123456:not-a-known-token' },
    });
    await until('the registration has failed', async () => (await registrationOf(bot))?.status === 'failing');
    expect((await registrationOf(bot)).error).toMatch(/401|Unauthorized/);
  });

  it.concurrent('removes a webhook that is in the way of polling', async () => {
    const bot = await polledBot({});
    await until('the webhook is gone', () => !bot.webhook);
    expect(await ask(bot, { user, text: 'polled' })).toBe('echo polled');
  });

  it.concurrent(
    'polls past an update that a webhook would have refused, and keeps it as a dead letter',
    async () => {
      const bot = await polledBot();
      bot.post(telegramMessage(bot, user, { text: 'at the limit', deep: nested(62) }));
      bot.post(telegramMessage(bot, user, { text: 'too deep', deep: nested(200) }));
      bot.post(telegramMessage(bot, user, { text: 'too large', padding: 'x'.repeat(4 * MIB) }));
      bot.say({ user, text: 'next' });
      expect(await receivedBy(bot, user, 2)).toEqual(['echo at the limit', 'echo next']);

      const letters = await context.relevo.deadLetters(bot, 2);
      expect(letters.map(({ detail }) => detail)).toEqual(
        expect.arrayContaining([
          expect.stringContaining('64 levels'),
          expect.stringContaining(`${4 * MIB} bytes`),
        ]),
      );
      expect(await context.relevo.api('POST', `/v1/dead-letters/${letters[0].id}/retry`)).toMatchObject({
        status: 400,
      });
    },
  );

  it('polls from one replica at a time, and from another when that one stops or is killed', async () => {
    const [first] = context.relevo.processes;
    // Whichever replica hears of a bot first leads it. With the first stopped, that is the second.
    const bot = context.relevo.simulate<TelegramBot>('telegram', { webhook: undefined, limits: false });
    await first.stop();
    await context.relevo.apply({
      tenants: [tenantNamed('polled')],
      bots: [{ ...credentialsOf(bot), tenant: 'polled', mode: 'polling', limits: NO_LIMITS }],
    });
    const sayAll = (texts: number[]) =>
      Promise.all(texts.map((text) => bot.say({ user, text: `${text}` }).accepted));
    await sayAll(range(10));
    await first.launch().ready();
    await sayAll(range(10).map((index) => 10 + index));
    await receivedBy(bot, user, 20);
    expect(await first.metric('relevo_events_received_total', 'tenant_id="polled"')).toBe(0);

    await second.stop();
    await sayAll(range(10).map((index) => 20 + index));
    await receivedBy(bot, user, 30);

    // A killed leader frees nothing, so its lease has to run out.
    const third = await context.relevo.launch(['all']);
    await third.ready();
    await first.kill();
    await sayAll(range(10).map((index) => 30 + index));
    expect(await receivedBy(bot, user, 40)).toEqual(range(40).map((index) => `polled: ${index}`));
    expect(bot.refused).toEqual([]);
  });
});
