import { afterAll, describe, expect, it } from 'vitest';
import type { TelegramBot, WhatsAppApp } from '../apps/simulator/src/index.js';
import { range } from './support/bots.js';
import { ask, eventsAt } from './support/exchanges.js';
import { useInstallation } from './support/fixture.js';
import { Respond } from './support/handler-server.js';
import { ONE_PROCESS } from './support/installation.js';
import { type CollectedSpan, SpanCollector, valuesOf } from './support/span-collector.js';
import { until } from './support/until.js';

const collector = await SpanCollector.start();
afterAll(() => collector.stop());
const context = useInstallation(ONE_PROCESS, () => ({
  ...collector.env,
  OTEL_SERVICE_NAME: 'bots',
  OTEL_METRICS_EXPORTER: 'otlp',
  OTEL_METRIC_EXPORT_INTERVAL: '1000',
}));

const user = 15550001;

/** The last span of a message that was sent. */
const SENT = 'create relevo.results';

const TO_ROUTER = 'send relevo.events > process relevo.events';
const TO_SENDER = 'create relevo.outbound > process relevo.outbound';

/** Each span whose name starts so, as the names from the root down to it. */
function lineagesOf(spans: CollectedSpan[], start: string) {
  const lineageOf = (span: CollectedSpan): string => {
    const own = span.failed ? `${span.name} (failed)` : span.name;
    const parent = spans.find(({ spanId }) => spanId === span.parentSpanId);
    return parent ? `${lineageOf(parent)} > ${own}` : own;
  };
  return spans
    .filter(({ name }) => name.startsWith(start))
    .map(lineageOf)
    .sort();
}

describe.concurrent('a trace', () => {
  it.each(['telegram', 'discord', 'whatsapp'] as const)(
    'runs from the %s webhook through the handler to each send, with each service under its own name',
    async (channel) => {
      const { relevo } = context;
      const handler = await relevo.handler(() => ({ replies: [{ text: 'one' }, { text: 'two' }] }));
      const bot = await relevo.addBot(channel, { routes: [{ http: handler.action }] });
      bot.say({ user, text: 'hi' });
      const [{ id, trace_id, conversation_id }] = await eventsAt(handler);
      const spans = await collector.trace(trace_id, SENT, 2);
      const named = (name: string) => spans.find((span) => span.name === name)!;

      const processing = `receive ${channel} > ${TO_ROUTER}`;
      expect(lineagesOf(spans, 'call')).toEqual([
        `${processing} > call handler`,
        ...range(2).map(() => `${processing} > ${TO_SENDER} > call ${channel}`),
      ]);
      expect(
        [`receive ${channel}`, 'call handler', `call ${channel}`].map((name) => named(name).service),
      ).toEqual([`ingest-${channel}`, 'router', 'outbound-sender']);
      for (const { instance } of spans) expect(instance).toMatch(/^[\da-f-]{36}$/);
      expect(new Set(spans.map(({ attributes }) => attributes.tenant_id))).toEqual(new Set([bot.name]));
      expect(named('process relevo.events').attributes).toMatchObject({
        'messaging.system': 'rabbitmq',
        'messaging.operation.type': 'process',
        'messaging.destination.name': 'relevo.events',
        'messaging.message.id': id,
        'messaging.message.conversation_id': conversation_id,
      });
      expect(handler.calls[0].headers.traceparent).toBe(`00-${trace_id}-${named('call handler').spanId}-01`);
    },
  );

  it('belongs to one message, even when many share a webhook and every batch after it', async () => {
    const { relevo } = context;
    const routes = [{ reply: { text: '{{trace_id}}' } }];
    const app = await relevo.addBot<WhatsAppApp>('whatsapp', { routes, simulator: { statuses: false } });
    app.sayAll(range(20).map((index) => ({ user: user + (index % 5), text: 'hi' })));
    await until('all are answered', () => app.sentCount === 20);

    const traceIds = new Set(app.sent.map(({ text }) => text));
    expect(traceIds.size).toBe(20);
    for (const traceId of traceIds) {
      expect(lineagesOf(await collector.trace(traceId, SENT), 'call')).toEqual([
        `receive whatsapp > ${TO_ROUTER} > ${TO_SENDER} > call whatsapp`,
      ]);
    }
  });

  it('holds each failed attempt and the wait between, and goes on when the dead letter is retried', async () => {
    const { relevo } = context;
    const handler = await relevo.handler(() =>
      handler.calls.length <= 2 ? new Respond(500) : { replies: [{ text: 'done' }] },
    );
    const routes = [{ http: handler.action, retry: { attempts: 2, initial_delay_ms: 400 } }];
    const bot = await relevo.addBot('telegram', { routes });
    bot.say({ user, text: 'hi' });
    const [{ id, trace_id }] = await relevo.deadLetters(bot);
    await relevo.api('POST', `/v1/dead-letters/${id}/retry`);
    const spans = await collector.trace(trace_id, SENT);

    const failed = `receive telegram > ${TO_ROUTER} (failed)`;
    const replayed =
      'receive telegram > send relevo.events > replay dead letter > create relevo.events > process relevo.events';
    expect(lineagesOf(spans, 'call')).toEqual([
      ...range(2).map(() => `${failed} > call handler (failed)`),
      `${replayed} > call handler`,
      `${replayed} > ${TO_SENDER} > call telegram`,
    ]);
    expect(lineagesOf(spans, 'process relevo.dead')).toEqual([
      `${failed} > create relevo.dead > process relevo.dead`,
    ]);
    expect(spans.find(({ name }) => name === 'replay dead letter')?.service).toBe('dlq-inspector');
    expect(spans.find(({ name }) => name === 'wait for retry')?.ms).toBeGreaterThan(190);
  });

  it("begins at the API for a message sent through it, and shows the wait for a platform's limit", async () => {
    const bot = await context.relevo.addBot('telegram');
    bot.inject({ fault: { kind: 'throttle', retryAfterSeconds: 1 } });
    await context.relevo.send(bot, { chat_id: user, text: 'hi' });
    const { traceId } = await until('it has a span', () =>
      collector.spans.find(({ attributes }) => attributes.tenant_id === bot.name),
    );
    const spans = await collector.trace(traceId, SENT);

    expect(lineagesOf(spans, 'call')).toEqual([
      'accept message > process relevo.outbound (failed) > call telegram (failed)',
      'accept message > process relevo.outbound > call telegram',
    ]);
    expect(spans.find(({ name, failed }) => failed && name === 'call telegram')?.attributes).toMatchObject({
      'http.response.status_code': 429,
    });
    expect(
      Math.max(...spans.filter(({ name }) => name === 'wait for rate limit').map(({ ms }) => ms)),
    ).toBeGreaterThan(900);
  });

  it("holds neither a bot's token nor what a user wrote", async () => {
    const routes = [{ reply: { text: '{{trace_id}} {{text}}' } }];
    const bot = await context.relevo.addBot<TelegramBot>('telegram', { routes });
    const [traceId] = (await ask(bot, { user, text: 'confidential' })).split(' ');
    const exported = JSON.stringify(await collector.trace(traceId, SENT));
    expect([bot.token, 'confidential'].filter((text) => exported.includes(text))).toEqual([]);
  });
});

it('pushes counters, histograms and gauges over OTLP when asked to', async () => {
  const bot = await context.relevo.addBot('telegram');
  await ask(bot, { user, text: 'hi' });
  const latest = (name: string, kind: string) =>
    collector.metrics
      .findLast((metric) => metric.name === name)
      ?.[kind].dataPoints.find(({ attributes }) =>
        [bot.name, undefined].includes(valuesOf(attributes).tenant_id),
      );

  await expect.poll(() => latest('relevo_messages_total', 'sum')?.asDouble).toBe(1);
  await expect.poll(() => latest('relevo_reply_delay_seconds', 'histogram')?.count).toBe(1);
  expect(latest('relevo_config_version', 'gauge').asDouble).toBe(
    await context.relevo.metric('relevo_config_version'),
  );
});
