import { HttpCode, Post } from '@nestjs/common';
import { z } from 'zod';
import { type ApplyReport, closedObject, type Configuration, configurationSchema } from '#contracts';
import { ApiController, CheckedQuery, JsonBody } from '#service';
import { ConfigurationService } from './configuration.service.js';

const applyQuerySchema = closedObject({ prune: z.stringbool().default(false) });

@ApiController('config')
export class ConfigController {
  constructor(private readonly configuration: ConfigurationService) {}

  @Post()
  @HttpCode(200)
  apply(
    @JsonBody(configurationSchema) given: Configuration,
    @CheckedQuery(applyQuerySchema) query: { prune: boolean },
  ): Promise<ApplyReport> {
    return this.configuration.apply(given, query.prune);
  }
}
