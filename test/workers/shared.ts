import type { ConfirmChannel, ConsumeMessage } from 'amqplib';
import { afterAll, beforeAll, beforeEach } from 'vitest';
import type { Channel, SimulatedBot } from '../../apps/simulator/src/index.js';
import { withChannel } from '../support/clean-slate.js';
import { receivedBy } from '../support/exchanges.js';
import { printComplaints } from '../support/fixture.js';
import { QUICK_RETRY, replying } from '../support/handled-bot.js';
import { Installation } from '../support/installation.js';
import { startOwnInfrastructure } from '../support/own-infrastructure.js';
import { startWorker, type Work } from '../support/queue-worker.js';
import { SpanCollector } from '../support/span-collector.js';
import { until } from '../support/until.js';

const BUT_ROUTER = ['ingest-telegram', 'ingest-discord', 'tenant-config', 'outbound-sender', 'dlq-inspector'];
export const user = 7;

export const collector = await SpanCollector.start();
export const workers: Awaited<ReturnType<typeof startWorker>>[] = [];
export let infrastructure: Awaited<ReturnType<typeof startOwnInfrastructure>>;
export let relevo: Installation;

beforeAll(async () => {
  infrastructure = await startOwnInfrastructure();
  relevo = await Installation.start(infrastructure.urls, [BUT_ROUTER, ['router'], ['router']], collector.env);
});
beforeEach(({ onTestFailed }) => onTestFailed(() => printComplaints(relevo)));
afterAll(async () => {
  await Promise.all(workers.map((worker) => worker.stop()));
  await relevo?.stop();
  await infrastructure?.stop();
  collector.stop();
});

export async function workOn(queue: string, work: Work = () => undefined, prefetch?: number) {
  const worker = await startWorker(relevo.urls.amqp, queue, work, prefetch);
  workers.push(worker);
  return worker;
}

/** A bot whose tenant gives everything to its own queue `orders`. */
export async function queuedBot({ queue = {}, route = {}, tenant = {} } = {}) {
  const routes = [{ queue: { name: 'orders', ...queue }, retry: QUICK_RETRY, ...route }];
  const bot = await relevo.addBot('telegram', { routes, tenant });
  return { bot, queue: `relevo.tenant.${bot.name}:orders` };
}

export const replies = (bot: SimulatedBot, count = 1, chat = user) => receivedBy(bot, chat, count);

export async function historyOf(bot: SimulatedBot, chat = user) {
  return (await relevo.api('GET', `/v1/events?bot_id=${bot.name}&chat_id=${chat}`)).body.data;
}

export function waitingFor(reason: string, bot: SimulatedBot, chat = user) {
  return until(`an event waits for ${reason}`, async () =>
    (await historyOf(bot, chat)).find(({ waiting }) => waiting?.reason === reason),
  );
}

export const echo: Work = ({ text }) => replying(text);

export async function observe(channel: ConfirmChannel, queue: string, key: string) {
  const seen: ConsumeMessage[] = [];
  await channel.assertQueue(queue, { exclusive: true, durable: false });
  await channel.bindQueue(queue, 'relevo.observed', key);
  await channel.consume(queue, (message) => message && seen.push(message), { noAck: true });
  return seen;
}

export async function observedBot(channel: Channel, name: string, observed = true) {
  const bot = await relevo.addBot(channel, { simulator: { name }, tenant: { observed } });
  const hasExchange = () => withChannel(relevo.urls.amqp, (amqp) => amqp.checkExchange('relevo.observed'));
  await until('the exchange exists', () => hasExchange().catch(() => false));
  return bot;
}
