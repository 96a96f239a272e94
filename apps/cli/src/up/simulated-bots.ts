import type { SimulatedBot, Simulator } from '../../../simulator/src/index.js';

export interface Stage {
  simulator: Simulator;
  /** Where Relevo listens. */
  url: string;
  pollTelegram: boolean;
}

export interface SimulatedBots {
  bots: [telegram: SimulatedBot, discord: SimulatedBot, whatsapp: SimulatedBot];
  /** The same bots, as Relevo's configuration has them. */
  documents: object[];
}

/** With Discord's own 3 s, a busy laptop would lose a part of the demo. */
const ANSWER_DEADLINE_MS = 30_000;

/** Makes a bot on each platform, named after the tenant. */
export function simulateBots(
  { simulator, url, pollTelegram }: Stage,
  tenant: string,
  phoneNumberId: string,
): SimulatedBots {
  const webhookOf = (channel: string): string => `${url}/webhooks/${channel}/${tenant}-${channel}`;
  const telegram = simulator.telegram.addBot({
    name: `${tenant}-telegram`,
    webhook: pollTelegram ? undefined : { url: webhookOf('telegram') },
  });
  const discord = simulator.discord.addBot({
    name: `${tenant}-discord`,
    webhookUrl: webhookOf('discord'),
    answerDeadlineMs: ANSWER_DEADLINE_MS,
  });
  const whatsapp = simulator.whatsapp.addApp({
    name: `${tenant}-whatsapp`,
    webhookUrl: webhookOf('whatsapp'),
    numbers: [{ phoneNumberId }],
  });

  const credentials = {
    telegram: pollTelegram
      ? { token: telegram.token, mode: 'polling' }
      : { token: telegram.token, webhook_secret: telegram.webhookSecret },
    discord: { token: discord.token, application_id: discord.applicationId, public_key: discord.publicKey },
    whatsapp: {
      app_secret: whatsapp.appSecret,
      verify_token: whatsapp.verifyToken,
      numbers: whatsapp.numbers.map((number) => ({
        phone_number_id: number.phoneNumberId,
        access_token: number.accessToken,
      })),
    },
  };
  const documents = [telegram, discord, whatsapp].map(({ name, channel }) => ({
    id: name,
    channel,
    tenant,
    api_root: simulator.roots[channel],
    ...credentials[channel],
  }));
  return { bots: [telegram, discord, whatsapp], documents };
}
