import { Controller } from '@nestjs/common';
import { type ApplyReport, type BotCheck, botsApi, type Page } from '#contracts';
import { pageOf, Refusal, type RequestTo, Serves } from '#service';
import { BotChecks } from '../checks/bot-checks.js';
import { withoutStatus } from '../checks/bot-status.js';
import { ConfigurationService } from '../configuration/configuration.service.js';
import { etagOf } from '../configuration/preconditions.js';
import { BotViews, seesWhole } from './bot-views.js';

type Api = typeof botsApi;

@Controller()
export class BotsController {
  constructor(
    private readonly configuration: ConfigurationService,
    private readonly views: BotViews,
    private readonly checks: BotChecks,
  ) {}

  @Serves(botsApi.list)
  async list({ caller, query: { tenant_id, cursor, limit } }: RequestTo<Api['list']>): Promise<Page<object>> {
    const bots = await this.views.list(caller, { tenantId: tenant_id, after: cursor, take: limit + 1 });
    return pageOf(
      bots,
      limit,
      ({ id }) => id,
      (bot) => this.views.show(caller, bot),
    );
  }

  @Serves(botsApi.get)
  async get({ caller, params, reply }: RequestTo<Api['get']>): Promise<object> {
    const bot = await this.views.get(caller, params.id);
    // A shared bot's would tell one tenant when the others' guilds change.
    if (seesWhole(caller, bot)) void reply.header('etag', etagOf(bot));
    return this.views.showWithStatus(caller, bot);
  }

  @Serves(botsApi.check)
  async check({ caller, params }: RequestTo<Api['check']>): Promise<BotCheck> {
    // Its findings name every guild and number, and its calls spend limits that are everyone's.
    if (!seesWhole(caller, await this.views.get(caller, params.id)))
      throw new Refusal('forbidden', 'only the operator may check a shared bot');
    return this.checks.check(params.id);
  }

  @Serves(botsApi.create)
  create({ caller, body }: RequestTo<Api['create']>): Promise<ApplyReport> {
    return this.configuration.put(caller, 'bot', withoutStatus(body), { mustBeNew: true });
  }

  @Serves(botsApi.replace)
  replace({ caller, params: { id }, body, headers }: RequestTo<Api['replace']>): Promise<ApplyReport> {
    return this.configuration.put(caller, 'bot', withoutStatus(body), { id, ifMatch: headers['if-match'] });
  }

  @Serves(botsApi.remove)
  remove({ caller, params, headers }: RequestTo<Api['remove']>): Promise<void> {
    return this.configuration.remove(caller, 'bot', params.id, { ifMatch: headers['if-match'] });
  }
}
