import { readTelegramAnswer, telegramRequest } from '#channels';
import { botSchema, check, isRecord, type TelegramBot } from '#contracts';
import { PlatformClient } from '#egress';
import { type ApiClient, ApiError } from '#sdk';
import { unlessMissing } from '../api/unless-missing.js';
import { printable } from '../terminal.js';
import { DEMO_TENANT } from './demo.js';

const BOT_ID = 'my-telegram';
const GET_ME_TIMEOUT_MS = 4000;

/** The bot that `TELEGRAM_TOKEN` asks for: polled, so that it needs no public URL. */
export function realTelegramBot(token: string | undefined): TelegramBot | undefined {
  if (!token?.trim()) return undefined;
  const bot = check(botSchema, {
    id: BOT_ID,
    channel: 'telegram',
    tenant: DEMO_TENANT,
    mode: 'polling',
    token,
  });
  if (!bot.ok) throw new Error(`TELEGRAM_TOKEN ${bot.problems[0]?.message}`);
  return bot.value as TelegramBot;
}

async function introduce(bot: TelegramBot, apiRoot: string): Promise<string> {
  const platforms = new PlatformClient({ telegram: apiRoot, discord: '', whatsapp: '' });
  const result = await platforms.call(bot, telegramRequest(bot, 'getMe', {}), {
    signal: AbortSignal.timeout(GET_ME_TIMEOUT_MS),
  });
  await platforms.close();
  if (result.kind !== 'answered')
    return `Telegram cannot be reached (${result.detail}). Relevo keeps trying.`;
  const answer = readTelegramAnswer(result);
  if (!answer.ok) return `Telegram refused TELEGRAM_TOKEN (${answer.detail}). Check it with @BotFather.`;
  const username = isRecord(answer.result) ? String(answer.result.username) : BOT_ID;
  return `Your Telegram bot is live. Send /start to @${username}.`;
}

async function removeEarlierBot(api: ApiClient): Promise<void> {
  await api.bots.remove(BOT_ID).catch(unlessMissing);
}

/** Adds the bot and returns a line about it. Without one, removes the bot of an earlier start. */
export async function connectRealBot(
  api: ApiClient,
  bot: TelegramBot | undefined,
  apiRoot: string,
): Promise<string[]> {
  const owner = (await api.bots.get(BOT_ID).catch(unlessMissing))?.tenant ?? DEMO_TENANT;
  if (owner !== DEMO_TENANT)
    return bot
      ? ['', printable(`TELEGRAM_TOKEN was not added to the demo: ${BOT_ID} is a bot of ${owner}`)]
      : [];
  if (!bot) {
    await removeEarlierBot(api);
    return [];
  }
  try {
    await api.configuration.apply({ bots: [bot] });
  } catch (error) {
    // The variable is often still exported for a file that gave this bot to another tenant.
    if (!(error instanceof ApiError) || error.status !== 400) throw error;
    await removeEarlierBot(api);
    return [
      '',
      printable(`TELEGRAM_TOKEN was not added to the demo: ${error.errors[0]?.message ?? error.message}`),
    ];
  }
  return ['', printable(await introduce(bot, apiRoot))];
}
