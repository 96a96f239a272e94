import type { Feature } from '#service';
import { AuditLog } from './audit-log.js';
import { AuditController } from './audit.controller.js';
import { auditMigration } from './migration.js';

export const audit: Feature = {
  controllers: [AuditController],
  providers: [AuditLog],
  migrations: [auditMigration],
};
