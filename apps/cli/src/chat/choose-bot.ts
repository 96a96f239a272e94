import { channelSchema, check, formatProblems, quote, suggest } from '#contracts';
import type { BotSummary } from '../../../simulator/src/index.js';
import { UsageError } from '../failure.js';

export function chooseBot(
  bots: readonly BotSummary[],
  wanted: { bot?: string; channel?: string },
): BotSummary {
  if (wanted.bot !== undefined) {
    const named = bots.find(({ name }) => name === wanted.bot);
    if (named) return named;
    const names = bots.map(({ name }) => name);
    throw new UsageError(
      `${quote(wanted.bot)} is not one of the simulated bots (${names.join(', ')})${suggest(wanted.bot, names)}`,
    );
  }
  const channel = check(channelSchema, wanted.channel ?? 'telegram');
  if (!channel.ok) throw new UsageError(`--channel: ${formatProblems(channel.problems)}`);
  const bot = bots.find((candidate) => candidate.channel === channel.value);
  if (!bot) throw new Error(`the simulator has no ${channel.value} bot`);
  return bot;
}
