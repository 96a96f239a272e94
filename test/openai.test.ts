import { afterAll, describe, it } from 'vitest';
import { range, textsTo } from './support/bots.js';
import { ask, gapsBetween, receivedBy } from './support/exchanges.js';
import { useInstallation } from './support/fixture.js';
import { HANG_UP } from './support/json-server.js';
import { latch } from './support/latch.js';
import { modelBot } from './support/model-bot.js';
import { handingOver, openaiError } from './support/openai-server.js';
import { actionsOf } from './support/sends.js';
import { SpanCollector } from './support/span-collector.js';
import { until } from './support/until.js';

const collector = await SpanCollector.start();
const context = useInstallation([['all'], ['router']], () => collector.env);
afterAll(() => collector.stop());

const user = 42;
const echo = (question: string) => `re ${question}`;
const never = () => new Promise<string>(() => {});

async function ticketOf(tenantId: string) {
  return until('a ticket is open', async () => {
    const { body } = await context.relevo.api('GET', `/v1/tickets?tenant_id=${tenantId}`);
    return body.data?.[0];
  });
}

async function budgetsOf(tenantId: string) {
  const { body } = await context.relevo.api('GET', `/v1/usage?tenant_id=${tenantId}`);
  return Object.fromEntries(body.quotas.map((quota) => [`${quota.direction} ${quota.period}`, quota]));
}

describe.concurrent('a model', () => {
  it.for(['telegram', 'discord', 'whatsapp'] as const)('answers on %s', async (channel, { expect }) => {
    const { bot } = await modelBot(context.relevo, () => 'We open at nine', { channel });
    expect(await ask(bot, { user: 15550001, text: '/hours' })).toBe('We open at nine');
  });

  it('gets no history once the tenant has turned transcripts off', async ({ expect }) => {
    const { relevo } = context;
    const { bot, server } = await modelBot(relevo, echo);
    await ask(bot, { user, text: 'one' });
    const { body: tenant } = await relevo.api('GET', `/v1/tenants/${bot.name}`);
    await relevo.api('PUT', `/v1/tenants/${bot.name}`, { ...tenant, transcripts: false });
    await relevo.apply({ tenants: [] });
    await ask(bot, { user, text: 'two' });
    expect(server.requests[1].body.messages.slice(1)).toEqual([{ role: 'user', content: 'two' }]);
  });

  it('gets the prompt and the latest history, as the tenant and in the trace', async ({ expect }) => {
    const { bot, server } = await modelBot(context.relevo, echo, {
      action: { prompt: '{{vars.faq}} Greet {{user.name}}.', history: { messages: 2 }, temperature: 0 },
      tenant: { vars: { faq: 'Open 9-5.' } },
    });
    for (const text of ['one', 'two', 'three']) await ask(bot, { user, name: 'Ana', text });

    const { body, headers } = server.requests[2];
    expect(body).toEqual({
      model: 'test-model',
      max_tokens: 2048,
      temperature: 0,
      messages: [
        { role: 'system', content: expect.stringContaining('Open 9-5. Greet «Ana».') },
        { role: 'user', content: 'two' },
        { role: 'assistant', content: 're two' },
        { role: 'user', content: 'three' },
      ],
    });
    expect(headers['relevo-tenant-id']).toBe(bot.name);
    const spans = await collector.trace(String(headers.traceparent).split('-')[1], 'call openai');
    expect(spans.find(({ name }) => name === 'call openai')?.attributes).toMatchObject({
      tenant_id: bot.name,
    });
  });

  it('works with no key, and with a server that refuses max_tokens', async ({ expect }) => {
    const { bot } = await modelBot(context.relevo, echo, {
      server: { keyless: true, reasoning: true },
      settings: { output_limit_field: 'max_completion_tokens' },
    });
    expect(await ask(bot, { user, text: 'hi' })).toBe('re hi');
  });

  it('is asked not to reason if it takes tools only then, unless the route says how', async ({ expect }) => {
    const botWith = (action: object) =>
      modelBot(context.relevo, echo, {
        server: { reasoning: true },
        settings: { output_limit_field: 'max_completion_tokens' },
        action: { handover: true, ...action },
      });
    const [unsaid, said] = [await botWith({}), await botWith({ reasoning_effort: 'low' })];
    expect(await ask(unsaid.bot, { user, text: 'hi' })).toBe('re hi');
    expect(unsaid.server.requests.map(({ body }) => body.reasoning_effort)).toEqual([undefined, 'none']);
    expect(await ask(said.bot, { user, text: 'hi' })).toBe('sorry');
  });

  it('is told of a picture, and of no broken character', async ({ expect }) => {
    const { bot, server } = await modelBot(context.relevo, () => 'ok');
    expect(await ask(bot, { user, attachment: { kind: 'image', bytes: 'x' } })).toBe('ok');
    expect(server.requests[0].body.messages[1].content).toBe('[image, not shown to you]');
    expect(await ask(bot, { user, text: 'half \ud83d \0' })).toBe('ok');
  });

  it('has its Markdown rendered, and notifies no one', async ({ expect }) => {
    const { bot } = await modelBot(context.relevo, () => '**Yes** [you](tg://user?id=7) <b>');
    expect(await ask(bot, { user, text: 'hi' })).toBe('Yes you <b>');
    expect(JSON.stringify(bot.sentTo(user)[0].body)).not.toMatch(/tg:|mention/);
  });

  it('shows typing while it thinks', async ({ expect }) => {
    const thought = latch();
    const { bot } = await modelBot(context.relevo, () => thought.opened.then(() => 'done'));
    bot.say({ user, text: 'hi' });
    await actionsOf(bot, 'sendChatAction');
    thought.open();
    expect(await receivedBy(bot, user)).toEqual(['done']);
  });

  it('hands over by its tool, and then hears no more', async ({ expect }) => {
    const { bot, server } = await modelBot(
      context.relevo,
      () => handingOver('wants a refund', 'One moment'),
      {
        action: { handover: true },
      },
    );
    expect(await ask(bot, { user, text: 'refund' })).toBe('One moment');
    const ticket = await ticketOf(bot.name);
    expect(ticket.reason).toBe('wants a refund');

    bot.say({ user, text: 'order 1042' });
    const entries = async () => (await context.relevo.api('GET', `/v1/tickets/${ticket.id}/entries`)).body;
    await expect.poll(async () => JSON.stringify(await entries())).toContain('order 1042');
    expect(server.requests).toHaveLength(1);
  });
});

describe.concurrent('a model that fails', () => {
  it('is asked again after the wait that a 429 names, and after a lost connection', async ({ expect }) => {
    const failures = [
      openaiError(429, 'rate_limit_exceeded', 'slow down', { 'retry-after-ms': '400' }),
      HANG_UP,
    ];
    const { bot, server } = await modelBot(context.relevo, () => failures.shift() ?? 'at last');
    expect(await ask(bot, { user, text: 'hi' })).toBe('at last');
    expect(gapsBetween(server.requests.map(({ atMs }) => atMs))[0]).toBeGreaterThanOrEqual(395);
  });

  it.for([
    ['openai_http_500', 3, openaiError(500, null, 'oops')],
    ['openai_insufficient_quota', 1, openaiError(429, 'insufficient_quota', 'no credit')],
    ['openai_http_429', 1, openaiError(429, 'rate_limit_exceeded', 'later', { 'retry-after': '120' })],
    ['openai_http_400', 1, openaiError(400, 'context_length_exceeded', 'too long')],
    ['openai_content_filter', 1, { content: 'half', finish_reason: 'content_filter' }],
  ] as const)('gives the fallback for %s after %i calls', async ([reason, calls, answer], { expect }) => {
    const { bot, server, fallbacks } = await modelBot(context.relevo, () => answer);
    expect(await ask(bot, { user, text: 'hi' })).toBe('sorry');
    expect([server.requests.length, await fallbacks(reason)]).toEqual([calls, 1]);
  });

  it("falls back after a timeout in the user's language, and hands over", async ({ expect }) => {
    const { bot } = await modelBot(context.relevo, never, {
      action: { timeout_ms: 600, fallback: { message: 'busy', handover: true } },
      tenant: { messages: { en: { busy: 'Busy' }, es: { busy: 'Ocupado' } } },
    });
    expect(await ask(bot, { user, language: 'es', text: 'hola' })).toBe('Ocupado');
    expect((await ticketOf(bot.name)).reason).toContain('The model gave no answer');
  });

  it('is spared while it is down for everyone, with no user left waiting', async ({ expect }) => {
    const { bot, server, fallbacks } = await modelBot(context.relevo, () => openaiError(503, null, 'down'), {
      route: { concurrency: 4, retry: { attempts: 1 } },
    });
    const users = range(40).map((index) => index + 1);
    await Promise.all(users.map((each) => ask(bot, { user: each, text: 'hi' })));
    expect(users.flatMap((each) => textsTo(bot, each))).toEqual(users.map(() => 'sorry'));
    expect(await fallbacks('openai_breaker_open')).toBe(users.length - server.requests.length);
    expect(server.requests.length).toBeLessThan(users.length);

    server.model = echo;
    await until('it answers again', async () => (await ask(bot, { user: 99, text: 'hi' })) === 're hi', {
      intervalMs: 300,
    });
  });

  it('is not called at an address that the egress guard forbids', async ({ expect }) => {
    const { bot, server, fallbacks } = await modelBot(context.relevo, echo, {
      server: { host: '127.0.0.2' },
      action: { fallback: undefined },
    });
    expect(await ask(bot, { user, text: 'hi' })).toMatch(/^Sorry, I cannot answer/);
    expect([server.requests.length, await fallbacks('address_forbidden')]).toEqual([0, 1]);
  });
});

describe.concurrent('a token budget', () => {
  it('is shared by replicas, and calls made at once go over it by less than one call', async ({ expect }) => {
    const { bot, server, fallbacks } = await modelBot(
      context.relevo,
      () => ({ content: 'ok', tokens: 300 }),
      {
        settings: { budget: { per_day: 1000 } },
        action: { max_output_tokens: 300 },
        route: { retry: { attempts: 100, initial_delay_ms: 20, max_delay_ms: 100 } },
      },
    );
    const answers = await Promise.all(range(12).map((index) => ask(bot, { user: index + 1, text: 'hi' })));
    expect(answers.filter((text) => text === 'ok')).toHaveLength(4);
    expect([server.requests.length, await fallbacks('token_budget_spent')]).toEqual([4, 8]);
    expect(await budgetsOf(bot.name)).toMatchObject({ 'tokens day': { used: 1200, status: 'exhausted' } });
    expect(await context.relevo.metric('relevo_openai_tokens_total', `tenant_id="${bot.name}"`)).toBe(1200);
    const audit = async () => (await context.relevo.api('GET', `/v1/audit?tenant_id=${bot.name}`)).body.data;
    await expect
      .poll(audit)
      .toContainEqual(expect.objectContaining({ action: 'quota.exhausted', target: 'tokens.per_day' }));
  });

  it('counts no refused call, and starts again with each period', async ({ expect }) => {
    const failures = [openaiError(500, null, 'oops')];
    const { bot } = await modelBot(context.relevo, () => failures.shift() ?? 'ok', {
      settings: { budget: { per_day: 100, per_month: 200 } },
    });
    const backdate = (day: string) =>
      context.relevo.sql(`UPDATE router.token_usage SET day = ${day} WHERE tenant_id = $1`, [bot.name]);
    expect([await ask(bot, { user, text: 'a' }), await ask(bot, { user, text: 'b' })]).toEqual([
      'ok',
      'sorry',
    ]);

    await backdate('day - 1');
    expect(await ask(bot, { user, text: 'c' })).toBe('ok');
    expect(await budgetsOf(bot.name)).toMatchObject({
      'tokens day': { used: 100 },
      'tokens month': { used: new Date().getUTCDate() === 1 ? 100 : 200 },
    });
    await backdate('day - 31');
    expect(await ask(bot, { user, text: 'd' })).toBe('ok');
    expect(await budgetsOf(bot.name)).toMatchObject({ 'tokens month': { used: 100 } });
  });

  it("that a profile imposes cannot be lifted with the tenant's key", async ({ expect }) => {
    const { relevo } = context;
    await relevo.apply({ profiles: [{ id: 'starter', limits: { tokens: { per_month: 100 } } }] });
    const { bot, server } = await modelBot(relevo, () => 'ok', { tenant: { extends: 'starter' } });
    const { api } = await relevo.keyFor(bot.name, ['read', 'manage']);
    const path = `/v1/tenants/${bot.name}`;
    const { body: tenant } = await api('GET', path);

    expect((await api('PUT', path, { ...tenant, limits: { tokens: { per_month: 1e9 } } })).status).toBe(403);
    const edit = await api('PUT', path, {
      ...tenant,
      openai: { ...server.settings, budget: { per_month: 1e9 } },
    });
    expect(edit.status).toBe(200);
    await relevo.apply({});
    expect([await ask(bot, { user, text: 'a' }), await ask(bot, { user, text: 'b' })]).toEqual([
      'ok',
      'sorry',
    ]);
  });
});
