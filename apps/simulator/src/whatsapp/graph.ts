import { z } from 'zod';
import type { ApiAnswer, JsonObject } from '../http/exchange.js';
import { invalid, invalidParameter, ok } from './answers.js';
import type { Call } from './call.js';

const PAGE_ITEMS_MAX = 100;

const pageQuery = z.object({
  limit: z.coerce.number().int().positive().default(25),
  after: z.string().optional(),
});

/** A kind of Graph object: the fields that it gives unasked, and the others that it has. */
export interface Fields {
  usual: string[];
  onRequest: string[];
}

export function node({ params }: Call, item: JsonObject, fields: Fields): ApiAnswer {
  const names = fieldNames(params, fields);
  return Array.isArray(names) ? ok(pick(item, names)) : names;
}

export function page(call: Call, items: (JsonObject & { id: string })[], fields: Fields): ApiAnswer {
  const names = fieldNames(call.params, fields);
  if (!Array.isArray(names)) return names;
  const query = pageQuery.safeParse(call.params);
  if (!query.success) return invalid(query.error);
  const { limit, after = '' } = query.data;
  const afterId = Buffer.from(after, 'base64url').toString();
  if (after !== '' && !/^\d+$/.test(afterId)) return invalidParameter('The after cursor is not valid');

  const rest = items
    .filter(({ id }) => after === '' || Number(id) > Number(afterId))
    .sort((a, b) => Number(a.id) - Number(b.id));
  const shown = rest.slice(0, Math.min(limit, PAGE_ITEMS_MAX));
  const [first, last] = [shown[0], shown.at(-1)].map(
    (item) => item && Buffer.from(item.id).toString('base64url'),
  );
  if (!last) return ok({ data: [] });
  const next = new URL(`${call.app.apiRoot}${call.request.path}?${call.request.query}`);
  next.searchParams.set('after', last);
  return ok({
    data: shown.map((item) => pick(item, names)),
    paging: { cursors: { before: first, after: last }, ...(rest.length > shown.length && { next }) },
  });
}

function fieldNames(params: JsonObject, { usual, onRequest }: Fields): string[] | ApiAnswer {
  const names = typeof params.fields === 'string' ? params.fields.split(',') : usual;
  const unknown = names.find((name) => name !== 'id' && !usual.includes(name) && !onRequest.includes(name));
  return unknown === undefined
    ? [...names, 'id']
    : invalidParameter(`Tried accessing nonexisting field (${unknown})`);
}

function pick(item: JsonObject, names: string[]): JsonObject {
  return Object.fromEntries(names.map((name) => [name, item[name]]));
}
