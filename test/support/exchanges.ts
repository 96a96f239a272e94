import type { SayInput, SimulatedBot } from '../../apps/simulator/src/index.js';
import { textsTo } from './bots.js';
import type { HandlerServer } from './handler-server.js';
import { untilLength } from './until.js';

/** Waits until a chat has had `count` messages, and returns all that it has had. */
export async function receivedBy(bot: SimulatedBot, chat: string | number, count = 1) {
  await untilLength(`${bot.name} has sent ${count} to ${chat}`, () => bot.sentTo(chat), count);
  return textsTo(bot, chat);
}

/** Says something, and returns the text of the next message in that chat. */
export async function ask(bot: SimulatedBot, input: SayInput) {
  const chat = bot.chatOf(input);
  const before = bot.sentTo(chat).length;
  bot.say(input);
  return (await receivedBy(bot, chat, before + 1))[before];
}

/** Waits until a handler has had `count` events, and returns all that it has had. */
export async function eventsAt(handler: HandlerServer, count = 1) {
  await untilLength(`the handler has had ${count} events`, () => handler.calls, count);
  return handler.calls.map(({ event }) => event);
}

/** The time from each moment to the next. */
export function gapsBetween(timesMs: number[]) {
  return timesMs.slice(1).map((atMs, index) => atMs - timesMs[index]);
}
