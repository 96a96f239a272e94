import { Injectable } from '@nestjs/common';
import type { Erasure, UserRequest } from '#contracts';
import { type Caller, Refusal } from '#service';
import { Eraser } from './eraser.js';
import { ErasuresRepository, RUNNING_ERASURES_MAX } from './erasures.repository.js';
import { firstRound, servicesFor, showErasure } from './progress.js';
import { type Subject, Subjects } from './subjects.js';
import { TenantRemoval } from './tenant-removal.js';

@Injectable()
export class ErasuresService {
  constructor(
    private readonly repository: ErasuresRepository,
    private readonly subjects: Subjects,
    private readonly removal: TenantRemoval,
    private readonly eraser: Eraser,
  ) {}

  async eraseUser(caller: Caller, tenantId: string, request: UserRequest): Promise<Erasure> {
    return this.record(caller, await this.subjects.user(tenantId, request));
  }

  async eraseTenant(caller: Caller, tenant_id: string, confirm: string): Promise<Erasure> {
    if (confirm !== tenant_id)
      throw Refusal.invalid([{ path: ['confirm'], message: "must be the tenant's id" }]);
    // Only tried: it is removed after the erasure is recorded, so that a crash cannot leave its data behind.
    const channels = await this.removal.remove(caller.actor, tenant_id, { dryRun: true });
    return this.record(caller, { tenant_id, channels });
  }

  async get(caller: Caller, filter: { tenant_id: string; id: string }): Promise<Erasure> {
    const [erasure] = await this.repository.find(caller, filter);
    if (!erasure) throw new Refusal('not_found', 'no erasure has that id');
    return showErasure(erasure);
  }

  private async record(caller: Caller, { tenant_id, person, channels }: Subject): Promise<Erasure> {
    const erasure = await this.repository.add(caller, {
      tenant_id,
      kind: person ? 'user' : 'tenant',
      person: person ?? null,
      progress: firstRound(caller.actor, servicesFor(channels)),
    });
    if (!erasure)
      throw new Refusal(
        'too_many',
        `a tenant can have ${RUNNING_ERASURES_MAX} erasures running; try again later`,
      );
    this.eraser.wake();
    return showErasure(erasure);
  }
}
