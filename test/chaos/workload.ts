import { setTimeout as sleep } from 'node:timers/promises';
import type { DiscordBot, SimulatedBot } from '../../apps/simulator/src/index.js';
import { range } from '../support/bots.js';
import type { Logic } from '../support/handler-server.js';
import type { Installation } from '../support/installation.js';
import { until } from '../support/until.js';
import type { ChatRecord } from './checker.js';

/** How the chats, and so the messages, are spread. `announcements` are sends through the API to Discord channels. */
const CHATS = { telegram: 150, polled: 30, whatsapp: 140, discord: 60, gateway: 20, announcements: 20 };
const HANDLED_CHATS = CHATS.telegram + CHATS.polled + CHATS.whatsapp + CHATS.discord + CHATS.gateway;
const API_TRIES_MAX = 600;

interface Chat extends ChatRecord {
  offered: number;
  /** Resolves to whether the message was acknowledged. */
  offer(number: number): Promise<boolean>;
  lastOffer: Promise<void>;
}

/** Writes into each reply what the state said, so that the simulator's record shows a lost or doubled update. */
export const countingHandler: Logic = ({ text, state, echo }) => {
  if (echo) return undefined;
  const number = Number(text!.split(' ').at(-1));
  const { count = 0, previous = -1 } = state as { count?: number; previous?: number };
  return {
    replies: [{ text: `${number} ${count} ${previous}` }],
    state: { count: count + 1, previous: number },
  };
};

/** Numbered messages in many chats on all three platforms, and the record of what came back. */
export class Workload {
  readonly chats: Chat[] = [];
  /** Those that one replica at a time receives for. */
  readonly ledBots: SimulatedBot[] = [];
  arrivals = 0;

  static async prepare(relevo: Installation, logic: Logic) {
    const workload = new Workload();
    const routes = [
      { when: { type: 'message' }, http: (await relevo.handler(logic, { keepCalls: false })).action },
    ];
    for (const channel of ['telegram', 'whatsapp', 'discord'] as const) {
      const bot = await relevo.addBot(channel, {
        routes,
        simulator: { statuses: false, maxConnections: 200, answerDeadlineMs: 3000 },
      });
      workload.addChats(
        bot,
        CHATS[channel],
        false,
        async (user, number) => await isAcknowledged(bot, user, number),
      );
    }
    await workload.addLedBots(relevo, routes);
    const announcer = await relevo.addBot('discord');
    workload.addChats(announcer, CHATS.announcements, true, (chat, number) =>
      announce(relevo, announcer, chat, number),
    );
    return workload;
  }

  /** How many acknowledged messages have no reply yet. */
  get unanswered() {
    return this.chats.reduce((sum, { accepted, arrived }) => {
      const answered = new Set(arrived.map(({ number }) => number));
      return sum + accepted.filter((number) => !answered.has(number)).length;
    }, 0);
  }

  /** Offers `perSecond` messages a second to the handler until `signal` aborts, then awaits their acknowledgements. */
  async drive(perSecond: number, random: () => number, signal: AbortSignal) {
    const startedAtMs = performance.now();
    const allPerSecond = (perSecond * this.chats.length) / HANDLED_CHATS;
    for (let offered = 0; !signal.aborted; await sleep(5)) {
      for (; offered < ((performance.now() - startedAtMs) * allPerSecond) / 1000; offered += 1) {
        const chat = this.chats[Math.floor(random() * this.chats.length)];
        const number = chat.offered++;
        // The order of a chat is the order accepted, so its next message follows the answer to the last, at once.
        chat.lastOffer = chat.lastOffer.then(
          async () => void chat[(await chat.offer(number)) ? 'accepted' : 'unacknowledged'].push(number),
        );
      }
    }
    await Promise.all(this.chats.map(({ lastOffer }) => lastOffer));
  }

  /** The platform keeps these messages in the order written, so each counts as accepted at once. */
  private async addLedBots(relevo: Installation, routes: object[]) {
    const polled = await relevo.addBot('telegram', {
      routes,
      simulator: { webhook: undefined },
      bot: { mode: 'polling' },
    });
    this.addChats(polled, CHATS.polled, false, async (user, number) => {
      polled.say({ user, text: `/count ${number}` });
      return true;
    });

    const connected = await relevo.addBot<DiscordBot>('discord', { routes, bot: { gateway: true } });
    await until('the Gateway is connected', () => connected.gateway.connectedShards.length > 0);
    this.addChats(connected, CHATS.gateway, true, async (user, number) => {
      connected.gateway.write({ user, text: `/count ${number}` });
      return true;
    });
    this.ledBots.push(polled, connected);
  }

  private addChats(
    bot: SimulatedBot,
    count: number,
    hasNonce: boolean,
    offer: (chat: string, number: number) => Promise<boolean>,
  ) {
    const byId = new Map<string, Chat>();
    for (const id of range(count).map((index) => `${15_550_000_000 + index}`)) {
      const chat: Chat = {
        hasNonce,
        offered: 0,
        accepted: [],
        unacknowledged: [],
        arrived: [],
        lastOffer: Promise.resolve(),
        offer: (number) => offer(id, number),
      };
      byId.set(id, chat);
      this.chats.push(chat);
    }
    bot.onSent(({ chat, text, messageId, arrivedAtMs }) => {
      const [number, stateCount, previous] = text.split(' ').map(Number);
      // Not Relevo's apology to a Discord user.
      if (!Number.isNaN(number))
        byId.get(chat)!.arrived.push({ number, count: stateCount, previous, messageId, atMs: arrivedAtMs });
      this.arrivals += 1;
    });
  }
}

async function isAcknowledged(bot: SimulatedBot, user: string, number: number) {
  const { ok, body } = await bot.say({ user, text: `/count ${number}` }).accepted;
  const isApology = (body as { type?: number } | undefined)?.type === 4;
  return ok && !isApology;
}

/** Retries under one idempotency key, as a careful caller would. */
async function announce(relevo: Installation, bot: SimulatedBot, chat_id: string, number: number) {
  for (let tries = 0; tries < API_TRIES_MAX; tries += 1) {
    const headers = { 'idempotency-key': `${chat_id} ${number}` };
    const answer = await relevo.send(bot, { chat_id, text: `${number}` }, headers).catch(() => undefined);
    if (answer?.status === 202) return true;
    await sleep(200);
  }
  return false;
}
