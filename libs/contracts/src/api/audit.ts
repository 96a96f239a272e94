import { z } from 'zod';
import { auditEntrySchema } from '../audit.js';
import { nameSchema, timeSchema } from '../primitives.js';
import { closedObject } from '../validation.js';
import { type Operations, pageSchema, pageSizeSchema, serialCursorSchema } from './operation.js';

const auditQuerySchema = closedObject({
  tenant_id: nameSchema.optional(),
  action: z
    .string()
    .regex(/^\w{1,64}(\.\w{1,64})?$/, 'must be an action, such as key.revoked, or its noun, such as key')
    .optional(),
  target: nameSchema.optional(),
  key_id: z.guid().optional(),
  since: timeSchema.optional(),
  until: timeSchema.optional(),
  cursor: serialCursorSchema.optional(),
  limit: pageSizeSchema,
});
export type AuditQuery = z.infer<typeof auditQuerySchema>;

export const auditApi = {
  list: {
    method: 'GET',
    path: '/v1/audit',
    summary: 'List who did what, newest first',
    access: ['manage'],
    query: auditQuerySchema,
    answer: pageSchema(auditEntrySchema),
  },
} as const satisfies Operations;
