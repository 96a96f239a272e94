import { Controller } from '@nestjs/common';
import { type EncryptionStatus, type RotationReport, secretsApi } from '#contracts';
import { type RequestTo, Serves } from '#service';
import { EncryptionReport } from './encryption-report.js';
import { refuse } from './refusals.js';
import { Rotation } from './rotation.js';

@Controller()
export class EncryptionController {
  constructor(
    private readonly report: EncryptionReport,
    private readonly rotation: Rotation,
  ) {}

  @Serves(secretsApi.status)
  status(): Promise<EncryptionStatus> {
    return this.report.status().catch(refuse);
  }

  @Serves(secretsApi.rotate)
  rotate({ caller, query }: RequestTo<typeof secretsApi.rotate>): Promise<RotationReport> {
    return this.rotation.rotate(caller.actor, query.force).catch(refuse);
  }
}
