import { Controller } from '@nestjs/common';
import { Broker } from '#broker';
import { UnavailableError } from '#concurrency';
import {
  type ApplyReport,
  auditEntryOf,
  type BotCheck,
  botsApi,
  type Page,
  type ResumeNotice,
} from '#contracts';
import { pageOf, Refusal, type RequestTo, Serves } from '#service';
import { AuditLog } from '../audit/audit-log.js';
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
    private readonly audit: AuditLog,
    private readonly broker: Broker,
  ) {}

  @Serves(botsApi.list)
  async list({
    caller,
    query: { tenant_id, serves, q, cursor, limit },
  }: RequestTo<Api['list']>): Promise<Page<object>> {
    const bots = await this.views.list(caller, {
      tenantId: tenant_id,
      servedId: serves,
      idPart: q,
      after: cursor,
      take: limit + 1,
    });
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

  @Serves(botsApi.checkCredentials)
  async checkCredentials({ caller, query, body }: RequestTo<Api['checkCredentials']>): Promise<BotCheck> {
    const bot = await this.configuration.draftBot(caller, withoutStatus(body), !query.replace);
    return this.checks.checkCredentials(bot);
  }

  @Serves(botsApi.resume)
  async resume({ caller, params }: RequestTo<Api['resume']>): Promise<void> {
    const bot = await this.views.get(caller, params.id);
    // A message that is tried too soon can become a dead letter, and it may be another tenant's.
    if (!seesWhole(caller, bot)) throw new Refusal('forbidden', 'only the operator may resume a shared bot');
    // A notice is not kept, so the senders would never hear of it.
    if (!this.broker.publisher.available) throw new UnavailableError('RabbitMQ takes no messages');
    await this.audit.append([
      auditEntryOf(caller.actor, { tenant_id: bot.tenant, action: 'bot.resumed', target: bot.id }),
    ]);
    this.broker.announce('relevo.setbacks', { version: 1, resumed_bot_id: bot.id } satisfies ResumeNotice);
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
