import { Injectable } from '@nestjs/common';
import type { Configuration } from '#contracts';
import { Refusal } from '#service';
import { ConfigurationService } from '../configuration/configuration.service.js';
import type { ItemChange } from '../configuration/difference.js';
import type { Caution } from '../configuration/editor.js';
import { ErasuresRepository } from './erasures.repository.js';

/** Checks every edit for the id of a tenant whose data is still there. */
@Injectable()
export class FormerTenants {
  constructor(
    configuration: ConfigurationService,
    private readonly erasures: ErasuresRepository,
  ) {
    configuration.guard(async (next, changes) => {
      await this.refuseVacatedIds(next);
      return this.warnOfReusedIds(changes);
    });
  }

  private async refuseVacatedIds({ tenants }: Configuration): Promise<void> {
    const vacatedIds = await this.erasures.vacatedIds();
    const id = vacatedIds.find((vacated) => tenants.some((tenant) => tenant.id === vacated));
    if (id !== undefined)
      throw new Refusal(
        'conflict',
        `the tenant ${id} is being erased; its id is free once that has completed`,
      );
  }

  /** Not refused, since this is also how a removal is undone. */
  private async warnOfReusedIds(changes: ItemChange[]): Promise<Caution[]> {
    const created = changes.filter(({ kind, action }) => kind === 'tenant' && action === 'created');
    if (created.length === 0) return [];
    const reusedIds = await this.erasures.unerasedAmong(created.map(({ id }) => id));
    return reusedIds.map((id) => ({
      kind: 'tenant',
      id,
      message:
        `a tenant ${id} was removed and not erased, so this one gets its conversations, history, dead letters and ` +
        `usage. If it is another customer, run "relevo privacy erase --tenant ${id} --all" and create it after that`,
    }));
  }
}
