import type { DiscordBot, SimulatedBot, TelegramBot, WhatsAppApp } from '../../apps/simulator/src/index.js';

export const NO_LIMITS = { per_second: 1e6, per_chat_per_second: 1e6, per_group_per_minute: 1e8 };

export const ECHO = { when: { type: 'message' }, reply: { text: 'echo {{text}}' } };

/** What Relevo must be told in order to be a simulated bot. */
export function credentialsOf(bot: Pick<SimulatedBot, 'name' | 'channel'>) {
  const { name: id, channel } = bot;
  if (channel === 'telegram') {
    const { token, webhookSecret } = bot as TelegramBot;
    return { id, channel, token, webhook_secret: webhookSecret };
  }
  if (channel === 'discord') {
    const { token, applicationId, publicKey } = bot as DiscordBot;
    return { id, channel, token, application_id: applicationId, public_key: publicKey };
  }
  const { appSecret, verifyToken, numbers } = bot as WhatsAppApp;
  return {
    id,
    channel,
    app_secret: appSecret,
    verify_token: verifyToken,
    numbers: numbers.map((number) => ({
      phone_number_id: number.phoneNumberId,
      business_account_id: number.businessAccountId,
      access_token: number.accessToken,
    })),
  };
}

export function textsTo(bot: SimulatedBot, chat: string | number) {
  return bot.sentTo(chat).map(({ text }) => text);
}

export function range(length: number) {
  return Array.from({ length }, (_, index) => index);
}
