import { custodianProvider } from '#privacy';
import type { Feature } from '#service';
import { Custodians } from './custodians.js';
import { custody } from './custody.js';
import { Eraser } from './eraser.js';
import { ErasuresRepository } from './erasures.repository.js';
import { ErasuresService } from './erasures.service.js';
import { ExportsService } from './exports.service.js';
import { FormerTenants } from './former-tenants.js';
import { erasuresMigration } from './migration.js';
import { PastVersions } from './past-versions.js';
import { PrivacyController } from './privacy.controller.js';
import { Subjects } from './subjects.js';
import { TenantRemoval } from './tenant-removal.js';

export const privacy: Feature = {
  controllers: [PrivacyController],
  providers: [
    custodianProvider(custody),
    Custodians,
    Subjects,
    ExportsService,
    ErasuresService,
    ErasuresRepository,
    TenantRemoval,
    FormerTenants,
    PastVersions,
    Eraser,
  ],
  migrations: [erasuresMigration],
};
