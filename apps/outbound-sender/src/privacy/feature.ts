import type { Feature } from '#service';
import { expiringLaneTables } from '#lanes';
import { retentionProvider } from '#service';
import { SCHEMA } from '../schema.js';
import { EXPIRING_TABLES } from '../migration.js';

export const privacy: Feature = {
  providers: [retentionProvider('RELEVO_KEEP_FINISHED', ...expiringLaneTables(SCHEMA), ...EXPIRING_TABLES)],
};
