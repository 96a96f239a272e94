import { deriveId } from '#contracts';
import type { Lookup } from '../extensions/situation.js';
import { SCHEMA } from '../schema.js';

export const keyOf = ({ tenant_id }: { tenant_id: string }): string => deriveId('metadata user', tenant_id);

export const USES_METADATA: Lookup<boolean> = {
  keyOf,
  select: (key) => `SELECT true FROM ${SCHEMA}.metadata_users WHERE key = ${key}`,
  read: (stored) => stored === true,
};
