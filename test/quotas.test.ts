import { describe, expect, it } from 'vitest';
import type { DiscordBot, SimulatedBot, TelegramBot } from '../apps/simulator/src/index.js';
import { credentialsOf, ECHO, NO_LIMITS, range, textsTo } from './support/bots.js';
import { ask, eventsAt, receivedBy } from './support/exchanges.js';
import { useInstallation } from './support/fixture.js';
import { handledBot, replying } from './support/handled-bot.js';
import { Respond } from './support/handler-server.js';
import { accepted, actionsOf } from './support/sends.js';
import { until } from './support/until.js';

const context = useInstallation([['all'], ['router', 'outbound-sender']]);

const user = 15550001;
const today = () => new Date().toISOString().slice(0, 10);
const limited = (direction, allowance) => ({ tenant: { limits: { [direction]: allowance } } });
const approval = (id) => ({
  method: 'answerPreCheckoutQuery',
  params: { pre_checkout_query_id: id, ok: true },
});

async function usageOf({ name }: Pick<SimulatedBot, 'name'>) {
  return (await context.relevo.api('GET', `/v1/usage?tenant_id=${name}`)).body;
}

/** With room for a late first arrival. Two replicas that each kept the rate would take half the time. */
function expectRate(timesMs: number[], perSecond: number) {
  expect(timesMs.at(-1) - timesMs[0]).toBeGreaterThan(((timesMs.length - 1) / perSecond) * 1000 * 0.75);
}

/** Two tenants on one Discord bot, each with a guild and ten channels. The first has the bot's name. */
async function sharedBot(tenant: object) {
  const { relevo } = context;
  const bot = relevo.simulate<DiscordBot>('discord', { limits: false });
  const other = `${bot.name}-other`;
  const channels = range(10).map((n) => `130${n}`);
  for (const channel of channels) bot.addChannel(channel, '1201');
  bot.addChannel('1400', '1202');
  await relevo.apply({
    tenants: [{ id: bot.name, routes: [ECHO], ...tenant }, { id: other }],
    bots: [
      { ...credentialsOf(bot), tenant: other, guilds: { 1201: bot.name, 1202: other }, limits: NO_LIMITS },
    ],
  });
  const sendAsOther = async () => {
    await accepted(relevo, bot, { tenant_id: other, chat_id: '1400', text: 'other' });
    await receivedBy(bot, '1400');
  };
  return { bot, channels, sendAsOther };
}

describe('a quota, with two routers and two senders', () => {
  it('admits exactly its events, whatever is repeated or retried, and the rest once there is room', async () => {
    const { relevo } = context;
    const logic = ({ attempt, text }) => (attempt === 1 && text === '0' ? new Respond(500) : replying(text));
    const { bot, handler } = await handledBot(relevo, 'telegram', logic, limited('inbound', { per_day: 25 }));
    await ask(bot, { user, text: '0' });
    const deliveries = range(39).map((n) => bot.say({ user: user + 1 + n, text: `${n + 1}` }));
    await Promise.all(
      [...deliveries, ...deliveries.map((each) => bot.repeat(each))].map((each) => each.accepted),
    );

    const letters = await relevo.deadLetters(bot, 15);
    expect(letters).toMatchObject(
      range(15).map(() => ({ stage: 'router', reason: 'quota_exceeded', attempts: 0 })),
    );
    await expect.poll(() => bot.sent.length).toBe(25);
    expect(await usageOf(bot)).toMatchObject({
      data: [{ day: today(), channel: 'telegram', inbound: 25, inbound_refused: 15, outbound: 25 }],
      quotas: [{ direction: 'inbound', period: 'day', used: 25, remaining: 0, status: 'exhausted' }],
    });

    const routes = [{ http: handler.action }];
    await relevo.apply({ tenants: [{ id: bot.name, routes, limits: { inbound: { per_day: 100 } } }] });
    for (const { id } of letters) await relevo.api('POST', `/v1/dead-letters/${id}/retry`);
    await expect
      .poll(() => bot.sent.map(({ text }) => Number(text)).sort((a, b) => a - b))
      .toEqual(range(40));
    expect((await usageOf(bot)).quotas).toMatchObject([{ used: 40, status: 'ok' }]);
  });

  it('admits exactly its sends, and tells the rest when the month ends', async () => {
    const { relevo } = context;
    const bot = await relevo.addBot('telegram', limited('outbound', { per_month: 20 }));
    const long = () =>
      relevo.send(bot, { chat_id: user, text: 'long '.repeat(2000) }, { 'idempotency-key': 'long' });
    const send = (n) =>
      relevo.send(bot, { chat_id: user + 1 + n, text: `${n}` }, { 'idempotency-key': `${n}` });
    await long();
    const answers = await Promise.all(range(50).flatMap((n) => [send(n), send(n)]));
    const refused = answers.filter(({ status }) => status === 429);
    expect([answers.filter(({ status }) => status === 202).length, refused.length]).toEqual([38, 62]);
    expect((await long()).status).toBe(202);

    const now = new Date();
    const leftSeconds = (Date.UTC(now.getUTCFullYear(), now.getUTCMonth() + 1) - now.getTime()) / 1000;
    expect(Number(refused[0].headers.get('retry-after'))).toBeCloseTo(leftSeconds, -2);
    await expect.poll(() => bot.sent.length).toBe(19 + 3);
    expect((await usageOf(bot)).data).toMatchObject([{ inbound: 0, outbound: 20 }]);

    await relevo.apply({ tenants: [{ id: bot.name }] });
    const n = Math.floor(answers.indexOf(refused[0]) / 2);
    expect((await send(n)).status).toBe(202);
    await receivedBy(bot, user + 1 + n);
  });

  it('makes a dead letter of a reply that it has no room for, and sends it when retried', async () => {
    const { relevo } = context;
    const bot = await relevo.addBot('telegram', limited('outbound', { per_day: 1 }));
    await ask(bot, { user, text: 'one' });
    bot.say({ user, text: 'two' });
    expect(await relevo.deadLetters(bot)).toMatchObject([
      { stage: 'outbound-sender', reason: 'quota_exceeded' },
    ]);

    await relevo.apply({ tenants: [{ id: bot.name, limits: { outbound: { per_day: 2 } } }] });
    await relevo.cli(['dlq', 'retry', '--tenant', bot.name, '--reason', 'quota_exceeded']);
    expect(await receivedBy(bot, user, 2)).toEqual(['echo one', 'echo two']);
    expect((await usageOf(bot)).data).toMatchObject([{ outbound: 2, outbound_refused: 1 }]);
  });

  it('lets an entitlement pass, and counts it', async () => {
    const options = limited('inbound', { per_month: 0 });
    const { bot, handler } = await handledBot(context.relevo, 'discord', () => undefined, options);
    const data = { id: '1', sku_id: '7', user_id: '3' };
    bot.post({
      version: 1,
      type: 1,
      event: { type: 'ENTITLEMENT_CREATE', timestamp: '2026-12-25T10:00:00', data },
    });
    expect(await eventsAt(handler)).toMatchObject([{ type: 'entitlement' }]);
    expect((await usageOf(bot)).data).toMatchObject([{ inbound: 1, inbound_refused: 0 }]);
  });

  it.each(['inbound', 'outbound'])(
    'closes a Discord interaction that its %s side refuses',
    async (direction) => {
      const { relevo } = context;
      const bot = await relevo.addBot('discord', limited(direction, { per_day: 0 }));
      expect(await ask(bot, { user, text: '/hi' })).toContain('Sorry');
      expect(await relevo.deadLetters(bot)).toMatchObject([{ reason: 'quota_exceeded' }]);
      expect((await usageOf(bot)).data).toMatchObject([{ outbound: 0, [`${direction}_refused`]: 1 }]);
    },
  );

  it('lets money and the answers to real queries pass, and no invented query', async () => {
    const { relevo } = context;
    const logic = ({ checkout }) =>
      checkout?.payload === 'at once' ? { calls: [approval(checkout.id), approval('404')] } : undefined;
    const none = { per_day: 0 };
    const { bot, handler } = await handledBot(relevo, 'telegram', logic, {
      tenant: { limits: { inbound: none, outbound: none } },
    });
    const call = (id) =>
      relevo.api('POST', '/v1/calls', { tenant_id: bot.name, bot_id: bot.name, ...approval(id) });
    bot.checkout({ user, payload: 'later' });
    const [later] = await eventsAt(handler);
    expect((await call(later.checkout.id)).status).toBe(202);
    expect((await call('405')).status).toBe(429);
    bot.checkout({ user, payload: 'at once' });
    bot.pay({ user });

    expect(await actionsOf(bot, 'answerPreCheckoutQuery', 2)).toMatchObject(
      range(2).map(() => ({ params: { ok: true } })),
    );
    expect(await relevo.deadLetters(bot)).toMatchObject([
      { reason: 'quota_exceeded', payload: { call: approval('404') } },
    ]);
    expect((await eventsAt(handler, 3)).map(({ type }) => type)).toContain('payment');
  });

  it('warns once at 80% and once at 100%', async () => {
    const { relevo } = context;
    const bot = await relevo.addBot('telegram', limited('outbound', { per_day: 5 }));
    const { api } = await relevo.keyFor(bot.name, ['manage']);
    const warnings = async () =>
      (await api('GET', '/v1/audit?action=quota')).body.data.map(({ action }) => action);
    const seenByBoth = (ratio) =>
      expect.poll(() => relevo.metric('relevo_quota_used_ratio', `tenant_id="${bot.name}"`)).toBe(2 * ratio);
    const send = () => accepted(relevo, bot, { chat_id: user, text: 'hi' });

    await Promise.all(range(4).map(send));
    await seenByBoth(0.8);
    await expect.poll(warnings).toEqual(['quota.warning']);
    expect((await usageOf(bot)).quotas).toMatchObject([{ status: 'warning', remaining: 1 }]);
    await send();
    await seenByBoth(1);
    await expect.poll(warnings).toEqual(['quota.exhausted', 'quota.warning']);
    const logged = () =>
      relevo.processes
        .flatMap(({ logs }) => logs)
        .filter(({ tenant_id, message }) => tenant_id === bot.name && message.includes('of a quota'));
    await expect.poll(logged).toHaveLength(2);
  });
});

describe('a rate, with two routers and two senders', () => {
  it('paces events, in order', async () => {
    const { relevo } = context;
    const { bot, handler } = await handledBot(
      relevo,
      'telegram',
      () => undefined,
      limited('inbound', { per_second: 20 }),
    );
    await Promise.all(
      range(15).map(async (n) => {
        for (const text of '0123') await bot.say({ user: user + n, text }).accepted;
      }),
    );
    const events = await eventsAt(handler, 60);
    expectRate(
      handler.calls.map(({ atMs }) => atMs),
      20,
    );
    for (const n of range(15))
      expect(events.filter((event) => event.user.id === `${user + n}`).map(({ text }) => text)).toEqual([
        '0',
        '1',
        '2',
        '3',
      ]);
  });

  it('holds back no payment, nor what is ahead of it in its conversation, and ends when it is lifted', async () => {
    const { relevo } = context;
    const { bot, handler } = await handledBot(
      relevo,
      'telegram',
      () => undefined,
      limited('inbound', { per_second: 1 }),
    );
    await Promise.all(range(100).map((n) => bot.say({ user: user + 1 + n, text: 'flood' }).accepted));
    for (const text of ['one', 'two']) await bot.say({ user, text }).accepted;
    bot.pay({ user });
    const payers = () =>
      handler.calls
        .filter(({ event }) => event.user.id === `${user}`)
        .map(({ event }) => event.text ?? event.type);
    await expect.poll(payers).toEqual(['one', 'two', 'payment']);
    expect(handler.calls.length).toBeLessThan(50);

    await relevo.apply({ tenants: [{ id: bot.name, routes: [{ http: handler.action }] }] });
    expect(await eventsAt(handler, 103)).toHaveLength(103);
  });

  it("paces sends without claiming them in vain, and delays no one else on the tenant's bot", async () => {
    const { relevo } = context;
    const { bot, channels, sendAsOther } = await sharedBot({ limits: { outbound: { per_second: 15 } } });
    const [ids] = await Promise.all(
      channels.map(async (chat_id) => {
        const own = [];
        for (const text of '012345') own.push(await accepted(relevo, bot, { chat_id, text }));
        return own;
      }),
    );
    await sendAsOther();
    await until('its history names the rate', async () => {
      const { body } = await relevo.api('GET', `/v1/messages/${ids.at(-1)}`);
      return body.waiting?.reason === 'tenant_rate';
    });
    await expect.poll(() => bot.sent.length).toBe(61);
    expect(bot.sent.findIndex(({ chat }) => chat === '1400')).toBeLessThan(50);
    expectRate(
      bot.sent.filter(({ chat }) => chat !== '1400').map(({ arrivedAtMs }) => arrivedAtMs),
      15,
    );
    for (const channel of channels) expect(textsTo(bot, channel).join('')).toBe('012345');
    // One claim for each message, and one more for each channel, to ask whose it is.
    expect(await relevo.metric('relevo_lane_wait_seconds_count', `tenant_id="${bot.name}"`)).toBeLessThan(90);
  });
});

describe('a suspended tenant', () => {
  it('loses nothing, sets off nothing, holds up no one, and goes on in order when resumed', async () => {
    const { relevo } = context;
    const { bot, channels, sendAsOther } = await sharedBot({ suspended: true });
    const [chat, tenant] = [channels[0], `tenant_id="${bot.name}"`];
    const id = await accepted(relevo, bot, { chat_id: chat, text: 'first' });
    await accepted(relevo, bot, { chat_id: chat, text: 'second' });
    for (const text of ['/a', '/b']) await bot.say({ user, guild: '1201', chat: channels[1], text }).accepted;
    await sendAsOther();

    await expect.poll(() => relevo.metric('relevo_suspended_jobs', tenant)).toBe(2 * 4);
    expect(await relevo.metric('relevo_backlog_jobs', tenant)).toBe(0);
    expect(await relevo.metric('relevo_lane_wait_seconds_count', tenant)).toBe(0);
    for (const subject of [id, channels[1]])
      expect((await relevo.cli(['trace', subject, '--tenant', bot.name])).stdout).toContain(
        'for its tenant to be resumed',
      );
    expect(bot.sent).toHaveLength(1);

    await relevo.apply({ tenants: [{ id: bot.name, routes: [ECHO], suspended: false }] });
    expect(await receivedBy(bot, chat, 2)).toEqual(['first', 'second']);
    expect(await receivedBy(bot, channels[1], 2)).toEqual(['echo /a', 'echo /b']);
  });

  it('has its checkouts declined in time', async () => {
    const bot = await context.relevo.addBot<TelegramBot>('telegram', { tenant: { suspended: true } });
    bot.checkout({ user });
    expect(await actionsOf(bot, 'answerPreCheckoutQuery')).toMatchObject([{ params: { ok: false } }]);
  });
});

describe('usage', () => {
  const RANGE = 'from=2026-01-30&to=2026-02-01';

  it('is joined from both services, paged, and exported with ids as text', async () => {
    const { relevo } = context;
    await relevo.apply({ tenants: [{ id: '007' }, { id: '1e5' }] });
    await relevo.sql(`
      INSERT INTO router.usage VALUES
        ('007', '2026-01-31', 'telegram', 0, 2, 0), ('007', '2026-01-31', 'telegram', 5, 3, 1),
        ('007', '2026-02-02', 'telegram', 0, 9, 0), ('1e5', '2026-01-30', 'discord', 0, 4, 0);
      INSERT INTO outbound_sender.usage VALUES
        ('007', '2026-01-31', 'discord', 0, 6, 0), ('007', '2026-01-31', 'telegram', 1, 7, 2)`);
    const csv = [
      'tenant_id,day,channel,inbound,outbound,inbound_refused,outbound_refused',
      "'007,2026-01-31,discord,0,6,0,0",
      "'007,2026-01-31,telegram,5,7,1,2",
      "'1e5,2026-01-30,discord,4,0,0,0",
    ].map((line) => `${line}\r\n`);
    const flags = ['usage', '--from', '2026-01-30', '--to', '2026-02-01'];
    expect((await relevo.cli([...flags, '--csv'])).stdout).toBe(csv.join(''));
    expect((await relevo.cli(flags)).stdout).toMatch(/^007 +2026-01-31 +telegram +5 +7 +1 +2$/m);

    const pages = [];
    for (let cursor = ''; cursor !== null; cursor = pages.at(-1).next_cursor)
      pages.push((await relevo.api('GET', `/v1/usage?${RANGE}&limit=1&cursor=${cursor}`)).body);
    expect(pages.map(({ data }) => data.map(({ inbound, outbound }) => [inbound, outbound]))).toEqual([
      [[0, 6]],
      [[5, 7]],
      [[4, 0]],
    ]);

    const { key, api } = await relevo.keyFor('1e5', ['read']);
    const own = await fetch(`${relevo.urlOf('tenant-config')}/v1/usage?${RANGE}`, {
      headers: { authorization: `Bearer ${key}`, accept: 'text/csv' },
    });
    expect([own.headers.get('content-type'), await own.text()]).toEqual([
      'text/csv; charset=utf-8',
      csv[0] + csv[3],
    ]);
    expect((await api('GET', '/v1/usage')).body).toEqual({ data: [], next_cursor: null, quotas: [] });
  });

  it.each([
    ['from=2026-02-30', 'must be a day'],
    ['from=2026-02-02&to=2026-02-01', 'must not be after'],
    ['from=2024-01-01&to=2026-02-01', 'within 366 days'],
    ['cursor=a~2026-99-99~b', 'next_cursor'],
    ['format=xlsx', 'not one of'],
  ])('refuses %s', async (query, cause) => {
    expect(await context.relevo.api('GET', `/v1/usage?${query}`)).toMatchObject({
      status: 400,
      body: { detail: expect.stringContaining(cause) },
    });
  });
});

// Last, since it leaves the installation with no router.
describe('with no router to ask', () => {
  it("only a checkout's answer is taken on trust, and usage is refused rather than shown in part", async () => {
    const { relevo } = context;
    const bot = await relevo.addBot('telegram', limited('outbound', { per_day: 0 }));
    await Promise.all(relevo.hosting('router').map((each) => each.stop()));
    await (await relevo.launch(['tenant-config', 'outbound-sender'])).ready();
    const call = (body) =>
      relevo.api('POST', '/v1/calls', { tenant_id: bot.name, bot_id: bot.name, ...body });
    const answers = await Promise.all([
      call(approval('1')),
      call({ method: 'answerWebAppQuery', params: { web_app_query_id: '2', result: {} } }),
      relevo.api('GET', '/v1/usage'),
    ]);
    expect(answers.map(({ status }) => status)).toEqual([202, 429, 503]);
  });
});
