import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, describe, expect, it } from 'vitest';
import { credentialsOf, NO_LIMITS, range } from './support/bots.js';
import { ask, eventsAt, gapsBetween, receivedBy } from './support/exchanges.js';
import { useInstallation } from './support/fixture.js';
import {
  counting,
  handledBot as handledBy,
  type HandledBotOptions,
  replying,
} from './support/handled-bot.js';
import { type Logic, Respond } from './support/handler-server.js';
import { until } from './support/until.js';

const context = useInstallation([['all'], ['router']]);

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;
const user = 15550001;

const handledBot = (logic: Logic, options?: HandledBotOptions) =>
  handledBy(context.relevo, 'telegram', logic, options);

describe.concurrent('the http action', () => {
  it('posts the whole event, signed, and sends the replies in order', async () => {
    const { bot, handler } = await handledBot(() => replying('one', 'two', 'three'));
    const { payload } = bot.say({ user: 42, name: 'Ana', language: 'es', text: '/start now' });
    expect(await receivedBy(bot, 42, 3)).toEqual(['one', 'two', 'three']);

    const [{ event, headers }] = handler.calls;
    expect(event).toEqual({
      version: 1,
      id: headers['webhook-id'],
      attempt: 1,
      vars: {},
      state_version: 0,
      type: 'message',
      platform_type: 'message',
      tenant_id: bot.name,
      bot_id: bot.name,
      channel: 'telegram',
      message_id: `${payload.message?.message_id}`,
      conversation_id: expect.stringMatching(UUID),
      trace_id: expect.stringMatching(/^[\da-f]{32}$/),
      received_at: new Date(event.received_at).toISOString(),
      sent_at: new Date(Number(payload.message?.date) * 1000).toISOString(),
      chat: { id: '42', kind: 'private' },
      user: { id: '42', name: 'Ana', language: 'es' },
      text: '/start now',
      command: { name: 'start', args: 'now' },
      attachments: [],
      state: {},
      raw: payload,
    });
    expect(Number(headers['webhook-timestamp'])).toBeGreaterThanOrEqual(
      Math.floor(Date.parse(event.received_at) / 1000),
    );
    expect(Number(headers['webhook-timestamp'])).toBeLessThanOrEqual(Date.now() / 1000);
  });

  it("adds Discord's and WhatsApp's own fields", async () => {
    const { relevo } = context;
    const handler = await relevo.handler(() => undefined);
    const routes = [{ http: handler.action }];
    const guild = '1200000000000000077';
    const discord = await relevo.addBot('discord', { routes });
    discord.say({ user, guild, text: '/order tea' });
    await eventsAt(handler);
    const whatsapp = await relevo.addBot('whatsapp', {
      routes,
      simulator: { numbers: [{ phoneNumberId: '10001' }] },
    });
    whatsapp.say({ user, text: 'hi' });

    expect(await eventsAt(handler, 2)).toMatchObject([
      {
        type: 'message',
        chat: { guild_id: guild, kind: 'group' },
        command: { name: 'order', args: 'tea', options: { text: 'tea' } },
        deadline_at: expect.stringMatching(/Z$/),
      },
      { account_id: '10001', user: { phone: `${user}` }, raw: { type: 'text', text: { body: 'hi' } } },
    ]);
  });

  /** Answers `first` as `logic` does and `next` with a reply, which shows that the conversation went on. */
  async function afterAnswer(logic: Logic, options?: HandledBotOptions) {
    const { bot, handler } = await handledBot(
      (event) => (event.text === 'first' ? logic(event) : replying('went on')),
      options,
    );
    bot.say({ user, text: 'first' });
    bot.say({ user, text: 'next' });
    await until('the conversation went on', () => bot.sent.at(-1)?.text === 'went on');
    return {
      bot,
      calls: handler.callsWith('first'),
      replies: await receivedBy(bot, user),
      state: handler.callsWith('next')[0].event.state,
    };
  }

  it.each([
    ['204', new Respond(204)],
    ['an empty 200', new Respond(200)],
    ['a 200 with no keys', {}],
    ['a 200 whose keys are null', { replies: null, state: null, calls: null, handover: null }],
  ])('is done after %s', async (_, answer) => {
    const { bot, calls, replies } = await afterAnswer(() => answer);
    expect([calls.length, replies]).toEqual([1, ['went on']]);
    expect(await context.relevo.metric('relevo_dead_letters_total', `tenant_id="${bot.name}"`)).toBe(0);
  });

  it.each([408, 429, 500, 503])(
    'tries again after %i, with the same id, ahead of later events',
    async (status) => {
      const { calls, replies } = await afterAnswer(({ attempt }) =>
        attempt === 1 ? new Respond(status) : replying('done'),
      );
      expect(replies).toEqual(['done', 'went on']);
      expect(calls.map(({ event, headers }) => [event.attempt, headers['webhook-id']])).toEqual(
        [1, 2].map((attempt) => [attempt, calls[0].event.id]),
      );
    },
  );

  it('tries again after a timeout', async () => {
    const never = new Promise(() => undefined);
    const { replies } = await afterAnswer(({ attempt }) => (attempt === 1 ? never : replying('done')), {
      http: { timeout_ms: 1000 },
      // On a busy machine the next attempts may time out too.
      route: { retry: { attempts: 30, initial_delay_ms: 10, max_delay_ms: 50 } },
    });
    expect(replies).toEqual(['done', 'went on']);
  });

  it('tries again when there was no connection', async () => {
    const { bot, handler } = await handledBot(() => replying('back'));
    await handler.stop();
    bot.say({ user, text: 'hi' });
    await until('an attempt has failed', () =>
      context.relevo.metric('relevo_events_handled_total', `tenant_id="${bot.name}"`, 'outcome="retry"'),
    );
    await handler.listen();
    expect(await receivedBy(bot, user)).toEqual(['back']);
  });

  const valid = { ...replying('must not leave'), state: { touched: true } };
  it.each([
    ['a 404', new Respond(404, 'no such page'), 'handler_http_404', /404: no such page/],
    ['a 400 with NUL in its body', new Respond(400, 'a\0b'), 'handler_http_400', /400/],
    ['text that is not JSON', new Respond(200, 'OK'), 'invalid_answer', /not valid JSON/],
    ['a list', [valid], 'invalid_answer', /expected object/],
    ['a misspelt key', { ...valid, replys: [] }, 'invalid_answer', /did you mean "replies"/],
    [
      'one bad reply among good ones',
      { ...valid, replies: [{ text: 'fine' }, { text: ' ' }] },
      'invalid_answer',
      /replies\[1\]\.text/,
    ],
    ['too many replies', replying(...range(51).map(String)), 'invalid_answer', /replies: .*50/],
    [
      'too much state',
      { ...valid, state: { notes: 'x'.repeat(65_536) } },
      'invalid_answer',
      /state: .*65536 bytes/,
    ],
    ['too large an answer', new Respond(200, ' '.repeat(2 ** 20 + 1)), 'answer_too_large', /1048576 bytes/],
    ['a call with no method', { ...valid, calls: [{}] }, 'invalid_answer', /calls\[0\].method: is required/],
  ])('commits nothing of %s, and names the cause in a dead letter', async (_, answer, reason, detail) => {
    const { bot, calls, replies, state } = await afterAnswer(() => answer);
    expect([calls.length, replies, state]).toEqual([1, ['went on'], {}]);
    expect(await context.relevo.deadLetters(bot)).toMatchObject([
      {
        stage: 'router',
        reason,
        detail: expect.stringMatching(detail),
        attempts: 1,
        payload: { text: 'first' },
      },
    ]);
  });

  it('follows no redirect', async () => {
    const elsewhere = await context.relevo.handler(() => undefined);
    const { bot } = await afterAnswer(() => new Respond(307, '', { location: elsewhere.action.url }));
    // The other handler would refuse the signature, so a followed redirect would be reported as a 401.
    expect(await context.relevo.deadLetters(bot)).toMatchObject([{ reason: 'handler_http_307' }]);
  });

  it('waits twice as long after each failure, and gives up after the last attempt', async () => {
    const route = { retry: { attempts: 4, initial_delay_ms: 300 } };
    const { bot, handler } = await handledBot(({ attempt }) => new Respond(500, `failure ${attempt}`), {
      route,
    });
    bot.say({ user, text: 'hi' });
    const [letter] = await context.relevo.deadLetters(bot);

    expect(letter.attempts).toBe(4);
    expect(letter.errors.map(({ detail }) => detail.slice(-9))).toEqual(
      [1, 2, 3, 4].map((attempt) => `failure ${attempt}`),
    );
    const gapsMs = gapsBetween(handler.calls.map(({ atMs }) => atMs));
    expect(gapsMs).toHaveLength(3);
    // Jitter takes off up to half.
    gapsMs.forEach((gapMs, index) => expect(gapMs).toBeGreaterThanOrEqual(150 * 2 ** index));
  });

  it('waits no longer than max_delay_ms', async () => {
    const route = { retry: { initial_delay_ms: 3_600_000, max_delay_ms: 50 } };
    const { bot } = await handledBot(({ attempt }) => (attempt < 3 ? new Respond(500) : replying('done')), {
      route,
    });
    expect(await ask(bot, { user, text: 'hi' })).toBe('done');
  });

  it.each([
    ['seconds', () => '2'],
    ['a date', () => new Date(Date.now() + 3000).toUTCString()],
  ])('obeys Retry-After as %s', async (_, header) => {
    const { calls } = await afterAnswer(({ attempt }) =>
      attempt === 1 ? new Respond(429, '', { 'retry-after': header() }) : undefined,
    );
    expect(calls[1].atMs - calls[0].atMs).toBeGreaterThanOrEqual(1990);
  });

  it("holds a route's concurrency across two routers", async () => {
    // The handler's own working time. It makes the run outlast several of each router's searches for work.
    const { bot, handler } = await handledBot(() => sleep(100, replying('done')), {
      route: { concurrency: 3 },
    });
    await Promise.all(range(60).map((index) => ask(bot, { user: 1 + index, text: 'hi' })));
    expect(handler.runningMax).toBe(3);
  });
});

describe.concurrent('conversations', () => {
  const group = -1001234567890;

  it('hands each of a burst of events the state that the one before it left', async () => {
    const { bot } = await handledBot(counting);
    for (const index of range(20)) bot.say({ user, text: `${index}` });
    expect(await receivedBy(bot, user, 20)).toEqual(range(20).map((index) => `${index + 1}`));
  });

  it('replaces the state whole, and keeps it when an answer has none', async () => {
    const { bot, handler } = await handledBot(({ text }) => new Respond(200, text));
    const odd = '{"__proto__":{"a":1},"nul\\u0000":"\\ud800"}';
    for (const text of ['{"state":{"a":1}}', '{}', `{"state":${odd}}`, '{"state":{}}', '{}'])
      bot.say({ user, text });
    expect((await eventsAt(handler, 5)).map(({ state }) => JSON.stringify(state))).toEqual([
      '{}',
      '{"a":1}',
      '{"a":1}',
      odd,
      '{}',
    ]);
  });

  it.each([
    ['per_user', ['1', '1', '2', '1']],
    ['shared', ['1', '2', '3', '1']],
  ])('keeps the state of a %s group, apart from private chats', async (group_conversations, counts) => {
    const { bot } = await handledBot(counting, { bot: { group_conversations } });
    const replies = [];
    for (const actor of [{ user: 1, group }, { user: 2, group }, { user: 1, group }, { user: 1 }])
      replies.push(await ask(bot, { ...actor, text: 'hi' }));
    expect(replies).toEqual(counts);
  });

  it('keeps each thread apart, and replies inside it', async () => {
    const { bot } = await handledBot(counting);
    for (const thread of [7, 8, 7, undefined]) await ask(bot, { user, group, thread, text: 'hi' });
    expect(bot.sent.map(({ thread, text }) => [thread, text])).toEqual([
      ['7', '1'],
      ['8', '1'],
      ['7', '2'],
      [undefined, '1'],
    ]);
  });

  it('keeps the same user apart on two bots of a tenant', async () => {
    const { bot } = await handledBot(counting);
    const second = context.relevo.simulate('telegram');
    await context.relevo.apply({ bots: [{ ...credentialsOf(second), tenant: bot.name, limits: NO_LIMITS }] });
    expect([await ask(bot, { user, text: 'hi' }), await ask(second, { user, text: 'hi' })]).toEqual([
      '1',
      '1',
    ]);
  });

  it('lists, filters, pages and shows conversations with their user and state', async () => {
    const { relevo } = context;
    const { bot, handler } = await handledBot(counting);
    for (const id of [1, 2, 3]) await ask(bot, { user: id, name: `User ${id}`, language: 'es', text: 'hi' });
    await ask(bot, { user: 1, name: 'Renamed', text: 'hi' });
    const list = async (query: string) =>
      (await relevo.api('GET', `/v1/conversations?tenant_id=${bot.name}&${query}`)).body;

    const first = await list('limit=2');
    const second = await list(`limit=2&cursor=${first.next_cursor}`);
    expect([first.data.length, second.data.length, second.next_cursor]).toEqual([2, 1, null]);
    expect(new Set([...first.data, ...second.data].map(({ chat_id }) => chat_id))).toEqual(
      new Set(['1', '2', '3']),
    );

    const { body } = await relevo.api('GET', `/v1/conversations/${handler.calls[0].event.conversation_id}`);
    expect(body).toMatchObject({
      bot_id: bot.name,
      chat_id: '1',
      state: { count: 2 },
      user: { id: '1', name: 'Renamed', language: 'es' },
    });
    expect((await list('chat_id=1')).data).toEqual([body]);
    expect((await relevo.api('GET', '/v1/conversations/nonsense')).status).toBe(404);
  });
});

describe('with no RELEVO_EGRESS_ALLOW', () => {
  beforeAll(async () => {
    const { relevo } = context;
    await Promise.all(relevo.processes.map((process) => process.stop()));
    await (await relevo.launch(['all'], { RELEVO_EGRESS_ALLOW: undefined })).ready();
  });

  it.concurrent.each(['127.0.0.1', 'localhost', '2130706433', '[::ffff:127.0.0.1]'])(
    'does not call a handler at %s',
    async (host) => {
      const { relevo } = context;
      const handler = await relevo.handler(() => replying('reached'));
      const http = { ...handler.action, url: handler.action.url.replace('127.0.0.1', host) };
      const bot = await relevo.addBot('telegram', { routes: [{ http }] });
      bot.say({ user, text: 'hi' });
      expect(await relevo.deadLetters(bot)).toMatchObject([
        { reason: 'address_forbidden', detail: expect.stringContaining('RELEVO_EGRESS_ALLOW') },
      ]);
      expect(handler.calls).toEqual([]);
    },
  );
});
