import { randomUUID } from 'node:crypto';
import { z } from 'zod';

export const actorSchema = z.looseObject({
  /** `operator` for the admin token, or `key`. */
  kind: z.string(),
  key_id: z.guid().optional(),
  key_name: z.string().optional(),
  /** Where the request came from. */
  address: z.string().optional(),
});
export type Actor = z.infer<typeof actorSchema>;

/** Who did what. It outlives erasure, so it holds no secret and nothing that a user wrote or is known by. */
export const auditEntrySchema = z.looseObject({
  version: z.literal(1),
  id: z.guid(),
  at: z.iso.datetime(),
  actor: actorSchema,
  /** The tenant that it concerns, and that may read it. Null for what concerns the installation. */
  tenant_id: z.string().nullable(),
  /** A noun and a verb, such as `key.revoked`. */
  action: z.string(),
  /** The id of what the noun names. */
  target: z.string().nullable(),
  details: z.record(z.string(), z.unknown()).optional(),
});
export type AuditEntry = z.infer<typeof auditEntrySchema>;

export type Deed = Pick<AuditEntry, 'tenant_id' | 'action' | 'target' | 'details'>;

export function auditEntryOf(actor: Actor, deed: Deed): AuditEntry {
  return { version: 1, id: randomUUID(), at: new Date().toISOString(), actor, ...deed };
}
