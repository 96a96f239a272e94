import { Controller } from '@nestjs/common';
import { type ApplyReport, type Bot, type BotOf, botsApi, NO_CONFIGURATION, type Problem } from '#contracts';
import { type Caller, Refusal, type RequestTo, Serves } from '#service';
import { mayUseBot } from '#tenancy';
import { ConfigurationService } from '../configuration/configuration.service.js';
import { reportOn } from '../configuration/report.js';
import { withGuild, withNumber, withoutGuild, withoutNumber } from './attachments.js';
import { changing } from './resources.js';
import { requireOwnBot } from './rights.js';

type Api = typeof botsApi;

const FIRST_GUILD: Problem = {
  path: [],
  message:
    'the bot listed no guilds until now, so its owner no longer gets direct messages and unlisted guilds',
};

/** The request has no path into the bot: a problem is with its tenant, or with the id in its URL. */
function locate({ path, message }: Problem): Problem {
  return { path: [path.at(-1) === 'phone_number_id' ? 'phone_number_id' : 'tenant_id'], message };
}

/** Changes one guild or number, and leaves the rest of the bot as it is. */
@Controller()
export class AttachmentsController {
  constructor(private readonly configuration: ConfigurationService) {}

  @Serves(botsApi.attachGuild)
  async attachGuild({ caller, params, query, body }: RequestTo<Api['attachGuild']>): Promise<ApplyReport> {
    let warnings: Problem[] = [];
    const report = await this.change(caller, params.id, 'discord', (bot) => {
      warnings = bot.guilds ? [] : [FIRST_GUILD];
      return withGuild(bot, params.guild_id, body.tenant_id, query.move);
    });
    return { ...report, warnings };
  }

  @Serves(botsApi.detachGuild)
  async detachGuild({ caller, params }: RequestTo<Api['detachGuild']>): Promise<void> {
    await this.change(caller, params.id, 'discord', (bot) => withoutGuild(bot, params.guild_id));
  }

  @Serves(botsApi.attachNumber)
  attachNumber({ caller, params, query, body }: RequestTo<Api['attachNumber']>): Promise<ApplyReport> {
    const { tenant_id: tenant, ...access } = body;
    const number = { phone_number_id: params.phone_number_id, ...access, tenant };
    return this.change(caller, params.id, 'whatsapp', (bot) => withNumber(bot, number, query.move));
  }

  @Serves(botsApi.detachNumber)
  async detachNumber({ caller, params }: RequestTo<Api['detachNumber']>): Promise<void> {
    await this.change(caller, params.id, 'whatsapp', (bot) => withoutNumber(bot, params.phone_number_id));
  }

  private async change<C extends 'discord' | 'whatsapp'>(
    caller: Caller,
    id: string,
    channel: C,
    change: (bot: BotOf<C>) => Bot,
  ): Promise<ApplyReport> {
    const changeIfAllowed = (bot: Bot): Bot => {
      if (!mayUseBot(caller.tenantId ?? bot.tenant, bot))
        throw new Refusal('not_found', 'no bot has that id');
      // Before the change, whose own refusals would tell a key what other tenants have on the bot.
      requireOwnBot(caller, bot);
      if (bot.channel !== channel)
        throw new Refusal('conflict', `${id} is a ${bot.channel} bot, not a ${channel} one`);
      return change(bot as BotOf<C>);
    };
    const edited = await this.configuration.edit(
      caller,
      (current) => ({ ...current, bots: changing(current.bots, 'bot', id, changeIfAllowed) }),
      { locate },
    );
    return reportOn(NO_CONFIGURATION, edited);
  }
}
