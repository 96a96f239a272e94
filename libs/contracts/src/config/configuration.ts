import type { Problem } from '../validation.js';
import { type Bot, botSchema } from './bot.js';
import { listOf, section, unique } from './fields.js';
import { type Handler, handlerSchema } from './handler.js';
import { type Profile, profileSchema } from './profile.js';
import { type Tenant, tenantSchema } from './tenant.js';

const ITEMS_MAX = 10_000;

/** A configuration file, and the body of `POST /v1/config`. */
export const configurationSchema = section({
  tenants: unique(listOf(tenantSchema, ITEMS_MAX), 'id').default([]),
  bots: unique(listOf(botSchema, ITEMS_MAX), 'id').default([]),
  profiles: unique(listOf(profileSchema, ITEMS_MAX), 'id').default([]),
  handlers: unique(listOf(handlerSchema, ITEMS_MAX), 'id').default([]),
});

export interface Configuration {
  tenants: Tenant[];
  bots: Bot[];
  profiles: Profile[];
  handlers: Handler[];
}

export const NO_CONFIGURATION: Configuration = { tenants: [], bots: [], profiles: [], handlers: [] };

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
