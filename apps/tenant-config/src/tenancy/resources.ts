import type { z } from 'zod';
import { check, closedObject, isRecord, nameSchema } from '#contracts';
import { pageSizeSchema, Refusal, valueOrRefuse } from '#service';
import type { SecretMapper } from '#tenancy';

/** Leaves a secret out of the JSON. A mask could be sent back by mistake and stored as the secret. */
export const omitSecret = (() => undefined) as unknown as SecretMapper;

export const pageQueryShape = { cursor: nameSchema.optional(), limit: pageSizeSchema };
export const pageQuerySchema = closedObject(pageQueryShape);
export type PageQuery = z.infer<typeof pageQuerySchema>;

/** The body of a PUT, which may leave its id to the path. */
export function documentAt<Item extends { id: string }>(
  id: string,
  body: unknown,
  schema: z.ZodType<Item>,
): Item {
  const document = valueOrRefuse(check(schema, isRecord(body) ? { id, ...body } : body));
  if (document.id !== id)
    throw Refusal.invalid([{ path: ['id'], message: 'differs from the id in the path' }]);
  return document;
}

export function found<Item>([item]: Item[], kind: string): Item {
  if (!item) throw new Refusal('not_found', `no ${kind} has that id`);
  return item;
}
