import { Injectable } from '@nestjs/common';
import { type Bot, isRecord } from '#contracts';
import { CommandRegistration } from '../discord/command-registration.js';
import { WebhookWatch } from '../telegram/webhook-watch.js';
import { NumberWatch } from '../whatsapp/number-watch.js';

/** A document that was read with its status may be put back with it. */
export function withoutStatus(document: unknown): unknown {
  if (!isRecord(document)) return document;
  const { webhook_registration: _webhook, command_registration: _commands, ...bot } = document;
  if (!Array.isArray(bot.numbers)) return bot;
  const numbers = bot.numbers.map((number: unknown) => {
    if (!isRecord(number)) return number;
    const { standing: _standing, ...rest } = number;
    return rest;
  });
  return { ...bot, numbers };
}

/** Adds to a bot what its platform last said of it. */
@Injectable()
export class BotStatus {
  constructor(
    private readonly webhooks: WebhookWatch,
    private readonly commands: CommandRegistration,
    private readonly numbers: NumberWatch,
  ) {}

  standingsOf({ id }: Bot): Promise<Map<string, unknown>> {
    return this.numbers.standingsOf(id);
  }

  async addTo(bot: Bot): Promise<object> {
    switch (bot.channel) {
      case 'telegram':
        return { ...bot, webhook_registration: await this.webhooks.statusOf(bot.id) };
      case 'discord':
        return { ...bot, command_registration: await this.commands.statusOf(bot.id) };
      case 'whatsapp': {
        const standings = await this.standingsOf(bot);
        const numbers = bot.numbers.map((number) => ({
          ...number,
          standing: standings.get(number.phone_number_id),
        }));
        return { ...bot, numbers };
      }
    }
  }
}
