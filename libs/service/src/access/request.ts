import { isUtf8 } from 'node:buffer';
import type { IncomingHttpHeaders } from 'node:http';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { check, isRecord, type Operation, parseJson } from '#contracts';
import { Refusal, valueOrRefuse } from '../refusal.js';
import type { Caller } from './caller.js';

type Part<Schema> = Schema extends z.ZodType ? z.output<Schema> : undefined;

/** A request that its caller may make, checked by the operation's schemas. */
export interface RequestTo<Served extends Operation> {
  caller: Caller;
  params: Part<Served['params']>;
  query: Part<Served['query']>;
  body: Part<Served['body']>;
  headers: IncomingHttpHeaders;
  /** For setting the answer's headers. */
  reply: FastifyReply;
}

/** JSON, whatever the content type says. An empty body is `{}`. */
function decode(body: Buffer | undefined, depthMax?: number): unknown {
  if (!body?.length) return {};
  if (!isUtf8(body)) throw new Refusal('invalid', 'the body is not UTF-8');
  return valueOrRefuse(parseJson(body.toString(), depthMax));
}

/** An empty value is an absent one. */
function present(query: object): object {
  return Object.fromEntries(Object.entries(query).filter(([, value]) => value !== ''));
}

function takesTenant(schema: z.core.$ZodType): boolean {
  if (schema instanceof z.ZodPipe) return takesTenant(schema.in) || takesTenant(schema.out);
  return schema instanceof z.ZodObject && 'tenant_id' in schema.shape;
}

/** Checks a query or a body, in which a key can name no tenant but its own. */
function readAs({ tenantId }: Caller, schema: z.ZodType, given: unknown): unknown {
  const isPinned = tenantId !== undefined && isRecord(given) && takesTenant(schema);
  const value = valueOrRefuse(check(schema, isPinned ? { tenant_id: tenantId, ...given } : given));
  if (isPinned && 'tenant_id' in given && String(given.tenant_id) !== tenantId)
    throw new Refusal('forbidden', `this key is for the tenant ${tenantId} only`);
  return value;
}

function readParams({ tenantId }: Caller, schema: z.ZodObject, given: unknown): unknown {
  const { data } = schema.safeParse(given);
  if (data && (tenantId === undefined || (data.tenant_id ?? tenantId) === tenantId)) return data;
  throw new Refusal('not_found', 'nothing has that id');
}

export function readRequest(
  { params, query, body, bodyDepthMax }: Operation,
  caller: Caller,
  request: FastifyRequest,
  reply: FastifyReply,
): Record<keyof RequestTo<Operation>, unknown> {
  return {
    caller,
    params: params && readParams(caller, params, request.params),
    query: query && readAs(caller, query, present(request.query as object)),
    body: body && readAs(caller, body, decode(request.body as Buffer | undefined, bodyDepthMax)),
    headers: request.headers,
    reply,
  };
}
