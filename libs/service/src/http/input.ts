import { isUtf8 } from 'node:buffer';
import { Body, Param, Query } from '@nestjs/common';
import { z } from 'zod';
import { check, LIMITS, parseJson } from '#contracts';
import { Refusal, valueOrRefuse } from '../refusal.js';

function decode(body: Buffer | undefined, depthMax?: number): unknown {
  if (!body?.length) return {};
  if (!isUtf8(body)) throw new Refusal('invalid', 'the body is not UTF-8');
  return valueOrRefuse(parseJson(body.toString(), depthMax));
}

/** The body as JSON that satisfies `schema`, whatever its content type says. An empty body is `{}`. */
export function JsonBody(schema: z.ZodType, depthMax?: number): ParameterDecorator {
  return Body({
    transform: (body: Buffer | undefined) => valueOrRefuse(check(schema, decode(body, depthMax))),
  });
}

/** The query string, where an empty value is an absent one. */
export function CheckedQuery(schema: z.ZodType): ParameterDecorator {
  const present = (query: object): object =>
    Object.fromEntries(Object.entries(query).filter(([, value]) => value !== ''));
  return Query({ transform: (query: object) => valueOrRefuse(check(schema, present(query))) });
}

/** The `:id` of a route. One that `schema` refuses cannot exist. */
export function IdParam(schema: z.ZodType<string> = z.guid()): ParameterDecorator {
  const transform = (id: string): string => {
    if (schema.safeParse(id).success) return id;
    throw new Refusal('not_found', 'nothing has that id');
  };
  return Param('id', { transform });
}

export interface Page<Item> {
  data: Item[];
  next_cursor: string | null;
}

export const pageSizeSchema = z.coerce.number().int().min(1).max(LIMITS.pageSize).default(100);

/** `rows` were fetched with one more than `limit`, which shows whether another page follows. */
export function pageOf<Row, Item>(
  rows: Row[],
  limit: number,
  cursorOf: (row: Row) => string,
  show: (row: Row) => Item,
): Page<Item> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { data: rows.slice(0, limit).map(show), next_cursor: last ? cursorOf(last) : null };
}
