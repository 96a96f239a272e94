import { afterAll, describe, expect, it } from 'vitest';
import type { TelegramBot, WhatsAppApp } from '../apps/simulator/src/index.js';
import { range } from './support/bots.js';
import { ask, eventsAt } from './support/exchanges.js';
import { useInstallation } from './support/fixture.js';
import { Respond } from './support/handler-server.js';
import { ONE_PROCESS } from './support/installation.js';
import { type CollectedSpan, SpanCollector } from './support/span-collector.js';
import { until } from './support/until.js';

const collector = await SpanCollector.start();
afterAll(() => collector.stop());
const context = useInstallation(ONE_PROCESS, () => collector.env);

const user = 15550001;

/** Each span as the names from the root down to it. One whose parent is missing starts with a question mark. */
function lineagesOf(spans: CollectedSpan[]) {
  const lineageOf = (span: CollectedSpan | undefined): string => {
    if (!span) return '?';
    const own = span.failed ? `${span.name} (failed)` : span.name;
    return span.parentSpanId
      ? `${lineageOf(spans.find(({ spanId }) => spanId === span.parentSpanId))} > ${own}`
      : own;
  };
  return spans.map(lineageOf).sort();
}

describe.concurrent('a trace', () => {
  it.each(['telegram', 'discord', 'whatsapp'] as const)(
    'runs from the %s webhook through the handler to each send',
    async (channel) => {
      const { relevo } = context;
      const handler = await relevo.handler(() => ({ replies: [{ text: 'one' }, { text: 'two' }] }));
      const bot = await relevo.addBot(channel, { routes: [{ http: handler.action }] });
      bot.say({ user, text: 'hi' });
      const [{ trace_id }] = await eventsAt(handler);
      const spans = await collector.trace(trace_id, 4);

      const processing = `receive ${channel} > process relevo.events`;
      expect(lineagesOf(spans)).toEqual([
        `receive ${channel}`,
        processing,
        ...range(2).map(() => `${processing} > send ${channel}`),
      ]);
      expect(spans.map(({ attributes }) => attributes.tenant_id)).toEqual(range(4).map(() => bot.name));
      const caller = spans.find(({ name }) => name === 'process relevo.events');
      expect(handler.calls[0].headers.traceparent).toBe(`00-${trace_id}-${caller?.spanId}-01`);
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
      expect(lineagesOf(await collector.trace(traceId, 3)).at(-1)).toBe(
        'receive whatsapp > process relevo.events > send whatsapp',
      );
    }
  });

  it('holds each failed attempt, and goes on when the dead letter is retried', async () => {
    const { relevo } = context;
    const handler = await relevo.handler(() =>
      handler.calls.length <= 2 ? new Respond(500) : { replies: [{ text: 'done' }] },
    );
    const routes = [{ http: handler.action, retry: { attempts: 2, initial_delay_ms: 10 } }];
    const bot = await relevo.addBot('telegram', { routes });
    bot.say({ user, text: 'hi' });
    const [{ id, trace_id }] = await relevo.deadLetters(bot);
    await relevo.api('POST', `/v1/dead-letters/${id}/retry`);

    expect(lineagesOf(await collector.trace(trace_id, 6))).toEqual([
      'receive telegram',
      'receive telegram > process relevo.events (failed)',
      'receive telegram > process relevo.events (failed)',
      'receive telegram > replay dead letter',
      'receive telegram > replay dead letter > process relevo.events',
      'receive telegram > replay dead letter > process relevo.events > send telegram',
    ]);
  });

  it('begins at the API for a message sent through it', async () => {
    const bot = await context.relevo.addBot('telegram', { bot: { retry: { initial_delay_ms: 10 } } });
    bot.inject({ fault: { kind: 'server_error' } });
    await context.relevo.send(bot, { chat_id: user, text: 'hi' });
    const { traceId } = await until('it has a span', () =>
      collector.spans.find(({ attributes }) => attributes.tenant_id === bot.name),
    );
    expect(lineagesOf(await collector.trace(traceId, 3))).toEqual([
      'accept message',
      'accept message > send telegram',
      'accept message > send telegram (failed)',
    ]);
  });

  it("holds neither a bot's token nor what a user wrote", async () => {
    const routes = [{ reply: { text: '{{trace_id}} {{text}}' } }];
    const bot = await context.relevo.addBot<TelegramBot>('telegram', { routes });
    const [traceId] = (await ask(bot, { user, text: 'confidential' })).split(' ');
    const exported = JSON.stringify(await collector.trace(traceId, 3));
    expect([bot.token, 'confidential'].filter((text) => exported.includes(text))).toEqual([]);
  });
});
