import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import type { InfrastructureUrls } from '#local-infra';
import type { SimulatedBot } from '../../apps/simulator/src/index.js';
import { broadcast as start, chatIds } from '../../test/support/broadcasts.js';
import { Installation } from '../../test/support/installation.js';
import { until } from '../../test/support/until.js';
import { startHeapProbe } from '../live-heap.js';
import { memoryMb } from '../measure.js';
import { milliseconds, percent, report, spread, whole } from '../report.js';

const RECIPIENTS = Number(process.env.BENCH_RECIPIENTS ?? 100_000);
/** A second's sends: far more than a replica has under way. */
const REPEATS_MAX = 1000;
const FIRST_CHAT = 5_000_000_000;
const PATIENCE = { timeoutMs: 150_000, intervalMs: 50 };

/** A live user writes this often, each time a new one. Their replies count towards the allowance. */
const TALK_INTERVAL_MS = 200;

function addBot(relevo: Installation, perSecond: number) {
  return relevo.addBot('telegram', {
    limited: true,
    simulator: { limits: { perSecond } },
    bot: { limits: { per_second: perSecond } },
  });
}

function requestFor(count: number) {
  const rows = chatIds(count, FIRST_CHAT).map(
    (chat, index) => `${chat};María García ${index};${index % 2 ? 'es' : 'en'}`,
  );
  return {
    csv_base64: gzipSync(['chat_id;name;language', ...rows].join('\r\n')).toString('base64'),
    message: { text: 'Hello {{name}}' },
    translations: { es: { text: 'Hola {{name}}' } },
  };
}

let lastUser = 0;

/** Keeps users writing while `work` runs. Returns the time from each one's writing to the reply's arrival. */
async function talkDuring(bot: SimulatedBot, work: () => Promise<unknown>) {
  const writtenAtMs = new Map<string, number>();
  const delaysMs: number[] = [];
  const stopListening = bot.onSent(({ chat }) => {
    if (writtenAtMs.has(chat)) delaysMs.push(performance.now() - writtenAtMs.get(chat)!);
  });
  const timer = setInterval(() => {
    writtenAtMs.set(`${++lastUser}`, performance.now());
    bot.say({ user: lastUser, text: 'hi' });
  }, TALK_INTERVAL_MS);
  await work().finally(() => clearInterval(timer));
  await until('every reply has arrived', () => delaysMs.length >= writtenAtMs.size, PATIENCE);
  stopListening();
  return delaysMs;
}

function reportReplies(what: string, delaysMs: number[]) {
  if (delaysMs.length > 0)
    report(what, `${spread(delaysMs)}, slowest ${milliseconds(Math.max(...delaysMs))}`);
}

/** From now until the bot has sent `count` messages in all. */
async function measureUntil(bot: SimulatedBot, perSecond: number, count: number, what: string) {
  const [startedAtMs, before] = [performance.now(), bot.sentCount];
  let share = 0;
  const delaysMs = await talkDuring(bot, async () => {
    await until(`${count} are sent`, () => bot.sentCount >= count, PATIENCE);
    share = ((bot.sentCount - before) * 1000) / (performance.now() - startedAtMs) / perSecond;
  });
  report(`${what}: allowance used`, percent(share));
  reportReplies('  live replies', delaysMs);
}

async function atThirty(relevo: Installation) {
  const bot = await addBot(relevo, 30);
  const sending = await start(relevo, bot, requestFor(1000));
  await until('it has begun', () => bot.sentCount >= 30);
  await measureUntil(bot, 30, 360, '30/s');

  const pausedAtMs = performance.now();
  let lastAtMs = pausedAtMs;
  bot.onSent(() => (lastAtMs = performance.now()));
  await sending.steer('pause');
  await sending.still();
  report('  pause to last message', milliseconds(lastAtMs - pausedAtMs));
  await sending.steer('cancel');
}

async function atAThousand(relevo: Installation, heap: ReturnType<typeof startHeapProbe>) {
  const [survivor, victim] = relevo.processes;
  const reportMemory = async (when: string) => {
    const [liveMb, residentMb] = [
      await heap.liveMb(survivor.child!),
      memoryMb(survivor.child!.pid!, 'VmRSS'),
    ];
    report(`Memory ${when}`, `${liveMb.toFixed(1)} MB live, ${residentMb} MB resident`);
  };
  await reportMemory('before');
  const bot = await addBot(relevo, 1000);
  const arrivals = new Uint8Array(RECIPIENTS);
  bot.onSent(({ chat }) => Number(chat) >= FIRST_CHAT && (arrivals[Number(chat) - FIRST_CHAT] += 1));

  const request = requestFor(RECIPIENTS);
  let sending!: Awaited<ReturnType<typeof start>>;
  const duringUpload = await talkDuring(bot, async () => {
    const askedAtMs = performance.now();
    sending = await start(relevo, bot, request);
    report(`A CSV of ${whole(RECIPIENTS)} rows: accepted after`, milliseconds(performance.now() - askedAtMs));
  });
  reportReplies('  live replies', duringUpload);

  await until('it is warm', () => bot.sentCount >= RECIPIENTS * 0.1, PATIENCE);
  await reportMemory('at 10%');
  // The collection that measuring forces has stalled it.
  await sleep(1000);
  await measureUntil(bot, 1000, RECIPIENTS * 0.5, '1,000/s, two replicas');
  await reportMemory('at 50%');

  await victim.kill();
  // Until then, its leases hold and it still counts as a replica.
  await sleep(10_000);
  if (bot.sentCount < RECIPIENTS * 0.85) {
    await measureUntil(bot, 1000, RECIPIENTS * 0.9, 'From 10 s after killing one');
    await reportMemory('at 90%');
  }
  await until('it has finished', async () => (await sending.show()).finished_at, {
    ...PATIENCE,
    intervalMs: 500,
  });

  const { sent, failed } = (await sending.show()).progress;
  const count = (holds: (times: number) => boolean) => whole(arrivals.filter(holds).length);
  await reportMemory('after');
  report('Counted as sent, and as failed', `${whole(sent)}, ${whole(failed)}`);
  report(
    'Never reached, and reached twice',
    `${count((times) => times === 0)}, ${count((times) => times > 1)}`,
  );
  report('Throttled by the platform', whole(bot.throttledCount));
  if (arrivals.includes(0)) throw new Error('A recipient was never reached');
  if (arrivals.filter((times) => times > 1).length > REPEATS_MAX)
    throw new Error('More were reached twice than one kill explains');
}

export async function broadcast(urls: InfrastructureUrls) {
  const options = { simulator: { recordMax: 1 }, logsToFile: true };
  const heap = startHeapProbe();
  const relevo = await Installation.start(urls, [['all'], ['all']], heap.env, options);
  try {
    await atThirty(relevo);
    await atAThousand(relevo, heap);
  } finally {
    await relevo.stop();
    heap.stop();
  }
}
