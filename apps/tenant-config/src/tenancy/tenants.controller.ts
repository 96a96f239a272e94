import { Delete, Get, HttpCode, Post, Put } from '@nestjs/common';
import { z } from 'zod';
import { type ApplyReport, NO_CONFIGURATION, nameSchema, type Tenant, tenantSchema } from '#contracts';
import { ApiController, CheckedQuery, IdParam, JsonBody, type Page, pageOf } from '#service';
import { mapTenantSecrets } from '#tenancy';
import { ConfigurationRepository } from '../configuration/configuration.repository.js';
import { ConfigurationService } from '../configuration/configuration.service.js';
import { documentAt, found, omitSecret, type PageQuery, pageQuerySchema } from './resources.js';

function show(tenant: Tenant): object {
  return mapTenantSecrets(tenant, omitSecret);
}

@ApiController('tenants')
export class TenantsController {
  constructor(
    private readonly configuration: ConfigurationService,
    private readonly repository: ConfigurationRepository,
  ) {}

  @Get()
  async list(@CheckedQuery(pageQuerySchema) { cursor, limit }: PageQuery): Promise<Page<object>> {
    return pageOf(
      await this.repository.tenants({ after: cursor, take: limit + 1 }),
      limit,
      ({ id }) => id,
      show,
    );
  }

  @Get(':id')
  async get(@IdParam(nameSchema) id: string): Promise<object> {
    return show(found(await this.repository.tenants({ id }), 'tenant'));
  }

  @Post()
  create(@JsonBody(tenantSchema) tenant: Tenant): Promise<ApplyReport> {
    return this.configuration.put(
      'tenant',
      { ...NO_CONFIGURATION, tenants: [tenant], bots: [] },
      { mustBeNew: true },
    );
  }

  @Put(':id')
  replace(@IdParam(z.string()) id: string, @JsonBody(z.unknown()) body: unknown): Promise<ApplyReport> {
    return this.configuration.put('tenant', {
      ...NO_CONFIGURATION,
      tenants: [documentAt(id, body, tenantSchema)],
      bots: [],
    });
  }

  @Delete(':id')
  @HttpCode(204)
  remove(@IdParam(nameSchema) id: string): Promise<void> {
    return this.configuration.remove('tenant', id);
  }
}
