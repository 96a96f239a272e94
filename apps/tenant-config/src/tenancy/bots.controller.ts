import { Delete, Get, HttpCode, Post, Put } from '@nestjs/common';
import { z } from 'zod';
import {
  type ApplyReport,
  type Bot,
  type BotCheck,
  botSchema,
  closedObject,
  NO_CONFIGURATION,
  nameSchema,
} from '#contracts';
import { ApiController, CheckedQuery, IdParam, JsonBody, type Page, pageOf } from '#service';
import { mapBotSecrets } from '#tenancy';
import { BotChecks } from '../checks/bot-checks.js';
import { BotStatus } from '../checks/bot-status.js';
import { ConfigurationRepository } from '../configuration/configuration.repository.js';
import { ConfigurationService } from '../configuration/configuration.service.js';
import { documentAt, found, omitSecret, type PageQuery, pageQueryShape } from './resources.js';

const listQuerySchema = closedObject({ ...pageQueryShape, tenant_id: nameSchema.optional() });

function show(bot: Bot): Bot {
  return mapBotSecrets(bot, omitSecret);
}

@ApiController('bots')
export class BotsController {
  constructor(
    private readonly configuration: ConfigurationService,
    private readonly repository: ConfigurationRepository,
    private readonly status: BotStatus,
    private readonly checks: BotChecks,
  ) {}

  @Get()
  async list(
    @CheckedQuery(listQuerySchema) query: PageQuery & { tenant_id?: string },
  ): Promise<Page<object>> {
    const bots = await this.repository.bots({
      tenantId: query.tenant_id,
      after: query.cursor,
      take: query.limit + 1,
    });
    return pageOf(bots, query.limit, ({ id }) => id, show);
  }

  @Get(':id')
  async get(@IdParam(nameSchema) id: string): Promise<object> {
    return this.status.addTo(show(found(await this.repository.bots({ id }), 'bot')));
  }

  @Post(':id/check')
  @HttpCode(200)
  check(@IdParam(nameSchema) id: string): Promise<BotCheck> {
    return this.checks.check(id);
  }

  @Post()
  create(@JsonBody(botSchema) bot: Bot): Promise<ApplyReport> {
    return this.configuration.put(
      'bot',
      { ...NO_CONFIGURATION, tenants: [], bots: [bot] },
      { mustBeNew: true },
    );
  }

  @Put(':id')
  replace(@IdParam(z.string()) id: string, @JsonBody(z.unknown()) body: unknown): Promise<ApplyReport> {
    return this.configuration.put('bot', {
      ...NO_CONFIGURATION,
      tenants: [],
      bots: [documentAt(id, body, botSchema)],
    });
  }

  @Delete(':id')
  @HttpCode(204)
  remove(@IdParam(nameSchema) id: string): Promise<void> {
    return this.configuration.remove('bot', id);
  }
}
