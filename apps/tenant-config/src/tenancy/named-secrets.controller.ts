import { Controller } from '@nestjs/common';
import { check, NO_CONFIGURATION, type Page, type Tenant, tenantsApi, valueNameSchema } from '#contracts';
import { type Caller, Refusal, type RequestTo, Serves } from '#service';
import { ConfigurationRepository } from '../configuration/configuration.repository.js';
import { ConfigurationService } from '../configuration/configuration.service.js';
import { Sealer } from '../secrets/sealer.js';
import { changing, found, omitting } from './resources.js';

type Api = typeof tenantsApi;

function secretOf({ secrets = {} }: Tenant, name: string): string {
  const secret = Object.hasOwn(secrets, name) ? secrets[name] : undefined;
  if (secret === undefined) throw new Refusal('not_found', 'the tenant has no secret of that name');
  return secret;
}

/** They are part of the tenant's document, and so are sealed, audited and rotated as its other secrets are. */
@Controller()
export class NamedSecretsController {
  constructor(
    private readonly configuration: ConfigurationService,
    private readonly repository: ConfigurationRepository,
    private readonly sealer: Sealer,
  ) {}

  @Serves(tenantsApi.listSecrets)
  async list({ caller, params }: RequestTo<Api['listSecrets']>): Promise<Page<{ name: string }>> {
    const { secrets = {} } = await this.stored(caller, params.tenant_id);
    return {
      data: Object.keys(secrets)
        .toSorted()
        .map((name) => ({ name })),
      next_cursor: null,
    };
  }

  @Serves(tenantsApi.getSecret)
  async get({ caller, params: { tenant_id, name }, reply }: RequestTo<Api['getSecret']>): Promise<object> {
    const tenant = await this.stored(caller, tenant_id);
    const withItAlone = { ...tenant, routes: [], secrets: { [name]: secretOf(tenant, name) } };
    const { current, requireMended } = await this.sealer.open({
      ...NO_CONFIGURATION,
      tenants: [withItAlone],
    });
    requireMended(current);
    void reply.header('cache-control', 'no-store');
    return { name, value: secretOf(found(current.tenants, 'tenant'), name) };
  }

  @Serves(tenantsApi.setSecret)
  async set({ caller, params: { tenant_id, name }, body }: RequestTo<Api['setSecret']>): Promise<void> {
    const checked = check(valueNameSchema, name);
    if (!checked.ok)
      throw Refusal.invalid(checked.problems.map(({ message }) => ({ path: ['name'], message })));
    await this.change(caller, tenant_id, ({ secrets }) => ({ ...secrets, [name]: body.value }));
  }

  @Serves(tenantsApi.removeSecret)
  remove({ caller, params: { tenant_id, name } }: RequestTo<Api['removeSecret']>): Promise<void> {
    return this.change(caller, tenant_id, (tenant) => {
      secretOf(tenant, name);
      const rest = omitting(tenant.secrets ?? {}, name);
      return Object.keys(rest).length > 0 ? rest : undefined;
    });
  }

  private async stored(caller: Caller, id: string): Promise<Tenant> {
    return found(await this.repository.find(caller, 'tenant', { id }), 'tenant');
  }

  private async change(
    caller: Caller,
    id: string,
    secretsOf: (tenant: Tenant) => Tenant['secrets'],
  ): Promise<void> {
    await this.configuration.edit(
      caller,
      (current) => ({
        ...current,
        tenants: changing(current.tenants, 'tenant', id, (tenant) => ({
          ...tenant,
          secrets: secretsOf(tenant),
        })),
      }),
      { locate: ({ message }) => ({ path: ['secrets'], message }) },
    );
  }
}
