import type { Problem } from '../validation.js';
import { type Bot, botSchema } from './bot.js';
import { listOf, section, unique } from './fields.js';
import { type Tenant, tenantSchema } from './tenant.js';

const ITEMS_MAX = 10_000;

/** A configuration file, and the body of `POST /v1/config`. */
export const configurationSchema = section({
  tenants: unique(listOf(tenantSchema, ITEMS_MAX), 'id').default([]),
  bots: unique(listOf(botSchema, ITEMS_MAX), 'id').default([]),
});

export interface Configuration {
  tenants: Tenant[];
  bots: Bot[];
}

export interface ConfigChange {
  kind: 'tenant' | 'bot';
  id: string;
  action: 'created' | 'updated' | 'removed' | 'unchanged';
}

/** The answer to `POST /v1/config`. Paths in `warnings` lead into the document that was sent. */
export interface ApplyReport {
  version: number;
  changes: ConfigChange[];
  warnings: Problem[];
}
