import { Injectable } from '@nestjs/common';
import type { Bot } from '#contracts';
import { CommandRegistration } from '../discord/command-registration.js';
import { WebhookWatch } from '../telegram/webhook-watch.js';
import { NumberWatch } from '../whatsapp/number-watch.js';

/** Adds to a bot what its platform last said of it. */
@Injectable()
export class BotStatus {
  constructor(
    private readonly webhooks: WebhookWatch,
    private readonly commands: CommandRegistration,
    private readonly numbers: NumberWatch,
  ) {}

  async addTo(bot: Bot): Promise<object> {
    switch (bot.channel) {
      case 'telegram':
        return { ...bot, webhook_registration: await this.webhooks.statusOf(bot.id) };
      case 'discord':
        return { ...bot, command_registration: await this.commands.statusOf(bot.id) };
      case 'whatsapp': {
        const standings = await this.numbers.standingsOf(bot.id);
        const numbers = bot.numbers.map((number) => ({
          ...number,
          standing: standings.get(number.phone_number_id),
        }));
        return { ...bot, numbers };
      }
    }
  }
}
