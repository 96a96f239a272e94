import { setTimeout as sleep } from 'node:timers/promises';
import { range } from '../test/support/bots.js';
import { until } from '../test/support/until.js';
import { cpuByComponent, cpuMicrosSince } from './measure.js';

export const CHATS = 5000;
export const IN_FLIGHT = 200;
const FIRST_USER = 15_550_000_000;
const REPLIES_TIMEOUT_MS = 300_000;

export interface Reply {
  chat: string;
  text: string;
  arrivedAtMs: number;
}

/** What the driver needs of a bot, simulated or light. */
export interface DrivenBot {
  name: string;
  sentCount: number;
  say(message: { user: string; text: string }): { accepted: Promise<{ ok: boolean }> };
  onSent(listener: (reply: Reply) => void): () => void;
}

/** Something that echoes: Relevo in some shape, or the baseline. */
export interface Subject {
  bots: DrivenBot[];
  pids: number[];
}

function userOf(number: number) {
  return `${FIRST_USER + (number % CHATS)}`;
}

/** Sends numbered messages round the chats and times each one. It throws if a reply is missing, repeated or astray. */
class Run {
  readonly sentAtMs: number[] = [];
  readonly answerMs: number[] = [];
  readonly replyMs: number[] = [];
  replies = 0;
  lastReplyAtMs = 0;
  private readonly unsubscribes: (() => void)[];

  constructor(private readonly bots: DrivenBot[]) {
    this.unsubscribes = bots.map((bot) =>
      bot.onSent(({ chat, text, arrivedAtMs }) => {
        const number = Number(text.slice(text.lastIndexOf(' ') + 1));
        if (chat !== userOf(number)) throw new Error(`The reply to message ${number} went to chat ${chat}`);
        this.replyMs[number] = arrivedAtMs - this.sentAtMs[number];
        this.replies += 1;
        this.lastReplyAtMs = arrivedAtMs;
      }),
    );
  }

  /** Time counts from `dueAtMs`, so a driver that falls behind does not hide the wait. */
  async send(dueAtMs = performance.now()) {
    const number = this.sentAtMs.push(dueAtMs) - 1;
    const answer = await this.bots[(number % CHATS) % this.bots.length].say({
      user: userOf(number),
      text: `message ${number}`,
    }).accepted;
    if (!answer.ok) throw new Error(`A webhook was refused: ${JSON.stringify(answer)}`);
    this.answerMs.push(performance.now() - dueAtMs);
  }

  async finish() {
    const { length } = this.sentAtMs;
    await until(`all ${length} replies have come`, () => this.replies >= length, {
      timeoutMs: REPLIES_TIMEOUT_MS,
    });
    for (const unsubscribe of this.unsubscribes) unsubscribe();
    const distinct = this.replyMs.filter((ms) => ms >= 0).length;
    if (distinct !== length || this.replies !== length)
      throw new Error(`${length} messages got ${this.replies} replies, ${distinct} distinct`);
    return this;
  }
}

/** Keeps `IN_FLIGHT` webhooks open. Timed from the first webhook to the last reply. */
export async function flood({ bots, pids }: Subject, count: number) {
  const [run, cpuBefore] = [new Run(bots), cpuByComponent(pids)];
  await Promise.all(
    range(IN_FLIGHT).map(async () => {
      while (run.sentAtMs.length < count) await run.send();
    }),
  );
  await run.finish();
  return {
    perSecond: (count * 1000) / (run.lastReplyAtMs - run.sentAtMs[0]),
    cpuMicros: cpuMicrosSince(cpuBefore, pids, count),
  };
}

export type Flood = Awaited<ReturnType<typeof flood>>;

/** Sends at a fixed rate, whether or not the subject keeps up. */
export async function steady(bots: DrivenBot[], perSecond: number, seconds: number) {
  const [run, startedAtMs, sends] = [new Run(bots), performance.now(), [] as Promise<void>[]];
  for (let index = 0; index < perSecond * seconds; index += 1) {
    const dueAtMs = startedAtMs + (index * 1000) / perSecond;
    while (performance.now() < dueAtMs) await sleep(Math.max(1, dueAtMs - performance.now()));
    sends.push(run.send(dueAtMs));
  }
  await Promise.all(sends);
  return run.finish();
}
