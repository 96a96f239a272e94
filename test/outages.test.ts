import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import type { SimulatedBot } from '../apps/simulator/src/index.js';
import { NO_LIMITS, range, textsTo } from './support/bots.js';
import { broadcast, chatIds, chatsOf } from './support/broadcasts.js';
import { printComplaints } from './support/fixture.js';
import { Installation } from './support/installation.js';
import { latch } from './support/latch.js';
import { startOwnInfrastructure } from './support/own-infrastructure.js';
import { startSilencer } from './support/silencer.js';

const ALL_BUT_CONFIG = [
  'ingest-telegram',
  'ingest-discord',
  'ingest-whatsapp',
  'router',
  'outbound-sender',
  'dlq-inspector',
];
const RECOVERY = { timeout: 60_000 };

let infrastructure: Awaited<ReturnType<typeof startOwnInfrastructure>>;
let relevo: Installation;

beforeAll(async () => {
  infrastructure = await startOwnInfrastructure();
  relevo = await Installation.start(infrastructure.urls, [ALL_BUT_CONFIG, ALL_BUT_CONFIG, ['tenant-config']]);
});
beforeEach(async ({ onTestFailed }) => {
  onTestFailed(() => printComplaints(relevo));
  await Promise.all(relevo.processes.map((process) => process.ready()));
});
afterAll(async () => {
  await relevo?.stop();
  await infrastructure?.stop();
});

/** One user who sends numbered messages, each to the next replica once the last is accepted. */
class Talker {
  private said = 0;

  constructor(readonly bot: SimulatedBot) {}

  async say(count: number) {
    for (const _ of range(count)) {
      const { attempts } = await this.bot.say({ user: 1, text: `${this.said++}` }).accepted;
      // A stall of the machine can cost one. To wait for the broker's heartbeat would cost more.
      expect(attempts).toBeLessThan(3);
    }
  }

  async expectAllAnsweredInOrder() {
    await expect
      .poll(() => textsTo(this.bot, 1), RECOVERY)
      .toEqual(range(this.said).map((index) => `echo ${index}`));
  }
}

async function newTalker() {
  return new Talker(await relevo.addBot('telegram'));
}

async function expectIngestReady(checks: object) {
  for (const process of relevo.hosting('ingest-telegram')) {
    await expect.poll(() => process.readiness(), RECOVERY).toMatchObject({ ready: true, checks });
  }
}

function spooled() {
  return relevo.metric('relevo_spooled_total');
}

async function statusForUnknownBot() {
  return (await relevo.simulate('telegram', { retryDelaysMs: [] }).say({ user: 1, text: 'hi' }).accepted)
    .status;
}

describe('without the broker', () => {
  it('holds a broadcast, which then goes on to reach everyone once', async () => {
    const { rabbitmq } = infrastructure.servers;
    const bot = await relevo.addBot('telegram', { bot: { limits: { ...NO_LIMITS, per_second: 10 } } });
    const chats = chatIds(300);
    const sending = await broadcast(relevo, bot, { chat_ids: chats });
    await sending.when('has begun', ({ progress }) => progress.sent > 0);
    await rabbitmq.stop();
    await sending.when('has stalled', ({ progress }) => progress.per_second === 0);
    await rabbitmq.start();
    await Promise.all(relevo.processes.map((process) => process.ready()));
    await relevo.register(bot);
    expect((await sending.finished()).progress).toMatchObject({ sent: 300, failed: 0 });
    expect(chatsOf(bot).sort()).toEqual(chats);
  });

  it('spools, starts from the last good configuration, answers 503 without Postgres too, and recovers in order', async () => {
    const { rabbitmq, postgres } = infrastructure.servers;
    const talker = await newTalker();
    const discord = await relevo.addBot('discord');
    await talker.say(3);

    // Not killed, as it is in the chaos run: RabbitMQ breaks a queue that it was making (docs/operations.md).
    await rabbitmq.stop();
    await talker.say(10);
    await expectIngestReady({ rabbitmq: false });
    expect(await spooled()).toBeGreaterThanOrEqual(10);
    expect(await relevo.api('POST', `/v1/bots/${discord.name}/resume`)).toMatchObject({ status: 503 });

    const [replica] = relevo.processes;
    await replica.kill();
    await replica.launch().ready({ without: ['rabbitmq'] });
    await talker.say(10);
    expect(await statusForUnknownBot()).toBe(503);

    await postgres.stop();
    const unstored = talker.bot.post({ update_id: 1, poll: {} }, { once: true });
    expect(await unstored.accepted).toMatchObject({ status: 503 });
    expect(await discord.say({ user: 1, text: 'hi' }).accepted).toMatchObject({
      ok: true,
      body: { type: 4, data: { flags: 64 } },
    });
    expect(await replica.readiness()).toMatchObject({ ready: false });
    await postgres.start();
    await expectIngestReady({ postgres: true });

    // Messages keep coming while the broker returns and the spool drains: none may overtake it.
    let isBack = false;
    const starting = rabbitmq.start().finally(() => (isBack = true));
    while (!isBack || talker.bot.sentCount <= 23) await talker.say(1);
    await starting;
    await talker.say(20);
    await talker.expectAllAnsweredInOrder();
    await expect.poll(statusForUnknownBot, RECOVERY).toBe(404);
  });

  it('spools while a memory alarm blocks publishers', async () => {
    const { rabbitmq } = infrastructure.servers;
    const [talker, before] = [await newTalker(), await spooled()];
    await rabbitmq.control(['set_vm_memory_high_watermark', '0.0000001']);
    await talker.say(10);
    expect(await spooled()).toBeGreaterThan(before);
    await expectIngestReady({ postgres: true });
    expect((await relevo.cli(['doctor', '--no-bots'])).stdout).toMatch(/problem +alarms +.*memory/);

    await rabbitmq.control(['set_vm_memory_high_watermark', '0.6']);
    await talker.say(10);
    await talker.expectAllAnsweredInOrder();
  });

  it('notices a broker that hangs without closing its connections', async () => {
    const { rabbitmq } = infrastructure.servers;
    const talker = await newTalker();
    await rabbitmq.freeze();
    await talker.say(10);
    const gaveUp = () => relevo.processes[0].lines.some((line) => line.includes('Heartbeat timeout'));
    await expect.poll(gaveUp, RECOVERY).toBe(true);

    await rabbitmq.thaw();
    await talker.say(10);
    await talker.expectAllAnsweredInOrder();
  });
});

describe('without Postgres', () => {
  it.each([
    ['is killed', 'kill', 'start'],
    ['hangs', 'freeze', 'thaw'],
  ] as const)('keeps events in the broker, and uses no attempt, while it %s', async (_, fail, mend) => {
    const { postgres } = infrastructure.servers;
    const first = latch();
    const handler = await relevo.handler(async ({ text }) => {
      await first.opened;
      return { replies: [{ text: `echo ${text}` }] };
    });
    const talker = new Talker(
      await relevo.addBot('telegram', { routes: [{ http: handler.action, retry: { attempts: 1 } }] }),
    );
    await talker.say(1);
    await expect.poll(() => handler.calls.length).toBe(1);

    const [router] = relevo.processes;
    const linesBefore = router.lines.length;
    await postgres[fail]();
    first.open();
    await talker.say(10);
    await expectIngestReady({ postgres: false });
    await expect
      .poll(
        () =>
          router.lines.slice(linesBefore).some((line) => line.includes('working through lanes is failing')),
        RECOVERY,
      )
      .toBe(true);

    await postgres[mend]();
    await talker.expectAllAnsweredInOrder();
    expect(handler.calls.map(({ event }) => event.attempt)).toEqual(range(11).map(() => 1));
  });
});

describe('without tenant-config', () => {
  it('goes on with the last good configuration, and says 503 for a bot that it cannot know about', async () => {
    const talker = await newTalker();
    const [config] = relevo.hosting('tenant-config');
    await config.kill();
    await talker.say(3);
    expect(await statusForUnknownBot()).toBe(503);
    await talker.expectAllAnsweredInOrder();
    await config.launch().ready();
    await expect.poll(statusForUnknownBot, RECOVERY).toBe(404);
  });
});

it('starts before Postgres and Redis do', async () => {
  const { postgres, redis } = infrastructure.servers;
  const talker = await newTalker();
  await Promise.all(relevo.processes.map((process) => process.kill()));
  await Promise.all([postgres.stop(), redis.stop()]);

  for (const process of relevo.processes) process.launch();
  for (const process of relevo.processes)
    await expect.poll(() => process.readiness(), RECOVERY).toMatchObject({ ready: false });
  await Promise.all([postgres.start(), redis.start()]);
  await Promise.all(relevo.processes.map((process) => process.ready()));
  await talker.say(3);
  await talker.expectAllAnsweredInOrder();
});

it('replaces connections that stay dead while new ones work', async () => {
  const { amqp, database, redis } = relevo.urls;
  const silencers = await Promise.all([amqp, database, redis].map(startSilencer));
  onTestFinished(() => silencers.forEach((silencer) => silencer.stop()));
  const [AMQP_URL, DATABASE_URL, REDIS_URL] = silencers.map(({ url }) => url);
  await Promise.all(relevo.processes.splice(0).map((process) => process.kill()));
  const process = await (await relevo.launch(['all'], { AMQP_URL, DATABASE_URL, REDIS_URL })).ready();
  const bot = await relevo.addBot('telegram');
  const listTenants = async () => (await relevo.api('GET', '/v1/tenants')).status;
  await Promise.all(range(4).map(listTenants));

  for (const silencer of silencers) silencer.silence();
  for (const text of ['a', 'b']) bot.say({ user: 1, text });
  expect(await Promise.all(range(2).map(listTenants))).toEqual([503, 503]);
  await expect.poll(listTenants, RECOVERY).toBe(200);
  await expect.poll(() => textsTo(bot, 1), RECOVERY).toEqual(['echo a', 'echo b']);
  await process.ready();
});
