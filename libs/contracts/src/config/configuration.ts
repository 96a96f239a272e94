import { z } from 'zod';
import { closedObject, type Problem, quote } from '../validation.js';
import { type Bot, botSchema } from './bot.js';
import { type Tenant, tenantSchema } from './tenant.js';

function listWithUniqueIds<Item extends { id: string }>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z
    .array(item)
    .max(10_000)
    .superRefine((items, context) => {
      const seen = new Set<string>();
      items.forEach(({ id }, index) => {
        if (seen.has(id))
          context.addIssue({ code: 'custom', path: [index, 'id'], message: `${quote(id)} is listed twice` });
        seen.add(id);
      });
    })
    .default([]);
}

/** A configuration file, and the body of `POST /v1/config`. */
export const configurationSchema = closedObject({
  tenants: listWithUniqueIds(tenantSchema),
  bots: listWithUniqueIds(botSchema),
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
