import { describe, expect, it } from 'vitest';
import type { DiscordBot, SimulatedBot, WhatsAppApp } from '../apps/simulator/src/index.js';
import { credentialsOf, ECHO, NO_LIMITS, range } from './support/bots.js';
import { ask, receivedBy } from './support/exchanges.js';
import { useInstallation } from './support/fixture.js';
import { handledBot, QUICK_RETRY, replying } from './support/handled-bot.js';
import { Respond } from './support/handler-server.js';
import { accepted, actionsOf, reached } from './support/sends.js';

const context = useInstallation([['all']]);

const user = 15550001;
const group = '-1001234567890';

function call(bot: SimulatedBot, request: object, headers?: Record<string, string>) {
  return context.relevo.api(
    'POST',
    '/v1/calls',
    { tenant_id: bot.name, bot_id: bot.name, ...request },
    headers,
  );
}

async function outcomeOf(bot: SimulatedBot, request: object, status = 'sent') {
  const answer = await call(bot, request);
  expect(answer.status, `${answer.body.detail}`).toBe(202);
  return reached(context.relevo, answer.body.id, status, 'calls');
}

describe.concurrent("a handler's calls", () => {
  it('follow its replies and come before the next event, even when one has to be retried', async () => {
    const ban = { method: 'banChatMember', params: { chat_id: group, user_id: user } };
    const logic = ({ text }) => ({ ...replying(text), calls: text === 'spam' ? [ban] : [] });
    const { bot, handler } = await handledBot(context.relevo, 'telegram', logic, {
      bot: { retry: QUICK_RETRY },
    });
    bot.inject({ fault: { kind: 'server_error' }, action: 'banChatMember' });
    for (const text of ['spam', 'next']) bot.say({ user, group, text });

    await receivedBy(bot, group, 2);
    const [banned] = await actionsOf(bot, 'banChatMember');
    expect([bot.sent[0].sequence, banned.sequence, bot.sent[1].sequence]).toEqual([1, 2, 3]);
    const { body } = await context.relevo.api('GET', `/v1/calls?trace_id=${handler.calls[0].event.trace_id}`);
    expect(body.data).toMatchObject([
      { method: 'banChatMember', status: 'sent', result: true, errors: [{}] },
    ]);
  });

  it('come back with their result to a route for statuses, which can answer', async () => {
    const logic = ({ type, delivery }) => {
      if (type !== 'status') return { calls: [{ method: 'getMe' }] };
      return delivery.result ? replying(`I am ${delivery.result.id}`) : undefined;
    };
    const route = { when: { type: ['message', 'status'] } };
    const { bot } = await handledBot(context.relevo, 'telegram', logic, { route });
    expect(await ask(bot, { user, text: 'who?' })).toBe(`I am ${bot.token.split(':')[0]}`);
  });

  it('that are not allowed die alone', async () => {
    const logic = () => ({ ...replying('done'), calls: [{ method: 'deletewebhook' }] });
    const { bot } = await handledBot(context.relevo, 'telegram', logic);
    expect(await ask(bot, { user, text: 'hi' })).toBe('done');
    expect(await context.relevo.deadLetters(bot)).toMatchObject([
      { stage: 'outbound-sender', reason: 'forbidden_call' },
    ]);
    expect(bot.actions).toEqual([]);
  });
});

describe.concurrent('POST /v1/calls', () => {
  it('gives the result on each platform', async () => {
    const { relevo } = context;
    const telegram = await relevo.addBot('telegram');
    const discord = await relevo.addBot<DiscordBot>('discord');
    const whatsApp = await relevo.addBot<WhatsAppApp>('whatsapp');
    const number = {
      method: 'get',
      path: `/${whatsApp.numbers[0].phoneNumberId}`,
      params: { fields: 'quality_rating' },
    };

    expect(await outcomeOf(telegram, { method: 'getMe' })).toMatchObject({
      kind: 'call',
      result: { is_bot: true },
    });
    expect(await outcomeOf(discord, { method: 'GET', path: '/users/@me' })).toMatchObject({
      result: { bot: true },
    });
    expect(await outcomeOf(whatsApp, number)).toMatchObject({ result: { quality_rating: 'GREEN' } });
  });

  it('makes a call once for one Idempotency-Key', async () => {
    const bot = await context.relevo.addBot('telegram');
    const request = { method: 'sendDice', params: { chat_id: user } };
    await Promise.all(range(3).map(() => call(bot, request, { 'idempotency-key': 'roll' })));
    await accepted(context.relevo, bot, { chat_id: user, text: 'last' });
    expect((await receivedBy(bot, user, 2)).indexOf('last')).toBe(1);
  });

  it('fails a call that the platform refuses, and lets the bot go on', async () => {
    const bot = await context.relevo.addBot('telegram');
    expect(await outcomeOf(bot, { method: 'sendSmell' }, 'failed')).toMatchObject({
      reason: 'unknown_method',
    });
    expect(await ask(bot, { user, text: 'hi' })).toBe('echo hi');
  });

  it.each([
    [{ method: 'getUpdates' }, 403, /not allowed/],
    [{ method: 'POST', path: '/getMe' }, 400, /no "path"/],
    [{ method: '../getMe' }, 400, /method/],
    [{ method: 'getMe', parms: {} }, 400, /did you mean "params"/],
  ])('refuses %j at once', async (request, status, detail) => {
    const bot = await context.relevo.addBot('telegram');
    expect(await call(bot, request)).toMatchObject({
      status,
      body: { detail: expect.stringMatching(detail) },
    });
  });
});

describe.concurrent('a Discord bot that two tenants share', () => {
  const [ownGuild, otherGuild, ownChannel, otherChannel] = ['1201', '1202', '1301', '1302'];

  /** The simulated bot's name is also its first tenant's. */
  async function sharedBot(routes: object[] = [ECHO]) {
    const bot = context.relevo.simulate<DiscordBot>('discord', { limits: false });
    const other = `${bot.name}-other`;
    const assign = (guilds) =>
      context.relevo.apply({
        tenants: [{ id: bot.name, routes }, { id: other }],
        bots: [{ ...credentialsOf(bot), tenant: other, guilds, limits: NO_LIMITS }],
      });
    bot.addChannel(ownChannel, ownGuild);
    bot.addChannel(otherChannel, otherGuild);
    await assign({ [ownGuild]: bot.name, [otherGuild]: other });
    return { bot, other, assign };
  }

  it("grants a role in the tenant's own guild only", async () => {
    const grant = (guild) => ({ method: 'PUT', path: `/guilds/${guild}/members/${user}/roles/77` });
    const handler = await context.relevo.handler(() => ({
      ...replying('ok'),
      calls: [grant(otherGuild), grant(ownGuild)],
    }));
    const { bot } = await sharedBot([{ http: handler.action }]);
    bot.say({ user, guild: ownGuild, chat: ownChannel, text: '/join' });

    expect(await actionsOf(bot, 'addRole')).toMatchObject([{ params: { guild: ownGuild } }]);
    expect(await context.relevo.deadLetters(bot)).toMatchObject([{ reason: 'forbidden_call' }]);
    expect(await call(bot, grant(otherGuild))).toMatchObject({ status: 403 });
  });

  it("answers alike for another tenant's channel and for none, to messages and to calls", async () => {
    const { relevo } = context;
    const { bot } = await sharedBot();
    const post = (chat_id, params = {}) => ({
      method: 'POST',
      path: `/channels/${chat_id}/messages`,
      params: { content: 'hi', ...params },
    });
    const forward = post(ownChannel, {
      message_reference: { type: 1, channel_id: otherChannel, message_id: '1' },
    });
    const refusals = await Promise.all([
      ...[otherChannel, '1399'].map(async (chat_id) =>
        reached(relevo, await accepted(relevo, bot, { chat_id, text: 'hi' }), 'failed'),
      ),
      ...[post(otherChannel), forward].map((request) => outcomeOf(bot, request, 'failed')),
    ]);
    expect(new Set(refusals.map(({ reason, detail }) => `${reason}: ${detail}`)).size).toBe(1);

    await accepted(relevo, bot, { chat_id: ownChannel, text: 'by message' });
    await outcomeOf(bot, post(ownChannel, { content: '@everyone' }));
    expect(bot.sent).toMatchObject([
      { chat: ownChannel, text: 'by message' },
      { chat: ownChannel, body: { allowed_mentions: { parse: [] } } },
    ]);
  });

  it('is not suspended by a route that refuses its token to one tenant', async () => {
    const { relevo } = context;
    const { bot, other } = await sharedBot();
    bot.inject({ fault: { kind: 'refusal', status: 401, body: { code: 0 } }, action: 'ban', times: 100 });
    const ban = { method: 'PUT', path: `/guilds/${ownGuild}/bans/${user}`, params: {} };
    expect(await outcomeOf(bot, ban, 'failed')).toMatchObject({ reason: 'token_refused' });
    await reached(
      relevo,
      await accepted(relevo, bot, { tenant_id: other, chat_id: otherChannel, text: 'hi' }),
      'sent',
    );
  });

  it("lets no edited dead letter into another tenant's channel", async () => {
    const { relevo } = context;
    const handler = await relevo.handler(() => new Respond(400));
    const { bot } = await sharedBot([{ when: { command: 'fail' }, http: handler.action }, ECHO]);
    bot.inject({
      fault: { kind: 'refusal', status: 400, body: { code: 50035 } },
      when: (text) => text.startsWith('echo'),
    });
    for (const text of ['/fail', 'hi'])
      await bot.say({ user, guild: ownGuild, chat: ownChannel, text }).accepted;
    const letters = await relevo.deadLetters(bot, 2);
    const retry = (stage, change) => {
      const { id, payload } = letters.find((letter) => letter.stage === stage);
      return relevo.api('POST', `/v1/dead-letters/${id}/retry`, { payload: { ...payload, ...change } });
    };

    const chat = { id: otherChannel, kind: 'group', guild_id: ownGuild };
    expect(await retry('router', { chat })).toMatchObject({ status: 400 });
    await retry('outbound-sender', { to: { chat_id: otherChannel, guild_id: ownGuild } });
    expect((await relevo.deadLetters(bot, 2))[1].reason).toBe('chat_not_found');
  });

  it('knows a channel from its events, until its guild changes hands', async () => {
    const { relevo } = context;
    const { bot, other, assign } = await sharedBot();
    bot.inject({ fault: { kind: 'hang' }, action: 'getChannel' });
    await ask(bot, { user, guild: ownGuild, chat: ownChannel, text: 'hi' });
    await reached(relevo, await accepted(relevo, bot, { chat_id: ownChannel, text: 'mine' }), 'sent');

    await assign({ [ownGuild]: other, [otherGuild]: bot.name });
    const id = await accepted(relevo, bot, { chat_id: ownChannel, text: 'no longer' });
    expect(await reached(relevo, id, 'failed')).toMatchObject({ reason: 'chat_not_found' });
  });
});
