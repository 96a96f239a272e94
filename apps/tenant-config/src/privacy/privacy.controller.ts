import { Controller, StreamableFile } from '@nestjs/common';
import { type Erasure, EXPORT_TYPE, type Page, privacyApi } from '#contracts';
import { type Caller, pageOf, type RequestTo, Serves } from '#service';
import { ErasuresRepository } from './erasures.repository.js';
import { ErasuresService } from './erasures.service.js';
import { ExportsService } from './exports.service.js';
import { showErasure } from './progress.js';
import { type Subject, Subjects } from './subjects.js';

@Controller()
export class PrivacyController {
  constructor(
    private readonly subjects: Subjects,
    private readonly exports: ExportsService,
    private readonly erasures: ErasuresService,
    private readonly repository: ErasuresRepository,
  ) {}

  @Serves(privacyApi.exportUser)
  async exportUser({
    caller,
    params,
    body,
  }: RequestTo<typeof privacyApi.exportUser>): Promise<StreamableFile> {
    return this.stream(caller, await this.subjects.user(params.tenant_id, body));
  }

  @Serves(privacyApi.exportTenant)
  async exportTenant({ caller, params }: RequestTo<typeof privacyApi.exportTenant>): Promise<StreamableFile> {
    return this.stream(caller, await this.subjects.tenant(params.tenant_id));
  }

  @Serves(privacyApi.eraseUser)
  eraseUser({ caller, params, body }: RequestTo<typeof privacyApi.eraseUser>): Promise<Erasure> {
    return this.erasures.eraseUser(caller, params.tenant_id, body);
  }

  @Serves(privacyApi.eraseTenant)
  eraseTenant({ caller, params, body }: RequestTo<typeof privacyApi.eraseTenant>): Promise<Erasure> {
    return this.erasures.eraseTenant(caller, params.tenant_id, body.confirm);
  }

  @Serves(privacyApi.listErasures)
  async list({ caller, params, query }: RequestTo<typeof privacyApi.listErasures>): Promise<Page<Erasure>> {
    const rows = await this.repository.find(caller, { ...params, cursor: query.cursor }, query.limit + 1);
    return pageOf(rows, query.limit, ({ position }) => position, showErasure);
  }

  @Serves(privacyApi.getErasure)
  get({ caller, params }: RequestTo<typeof privacyApi.getErasure>): Promise<Erasure> {
    return this.erasures.get(caller, params);
  }

  private async stream(caller: Caller, subject: Subject): Promise<StreamableFile> {
    return new StreamableFile(await this.exports.open(caller, subject), { type: EXPORT_TYPE });
  }
}
