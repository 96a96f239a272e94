import type { z } from 'zod';
import { LIMITS, type Page, pageSchema } from '#contracts';
import type { ApiClient, ApiRequest } from './api-client.js';

/** The first `limit` items of a list, over as many pages as that takes. */
export async function readPages<Item>(
  api: ApiClient,
  item: z.ZodType<Item>,
  { path, query }: Pick<ApiRequest, 'path' | 'query'>,
  limit = Infinity,
): Promise<Page<Item>> {
  const data: Item[] = [];
  let cursor = query?.cursor?.toString();
  do {
    const size = Math.min(limit - data.length, LIMITS.pageSize);
    const page = await api.ask(pageSchema(item), {
      method: 'GET',
      path,
      query: { ...query, limit: size, cursor },
    });
    data.push(...page.data);
    cursor = page.data.length > 0 ? (page.next_cursor ?? undefined) : undefined;
  } while (cursor !== undefined && data.length < limit);
  return { data, next_cursor: cursor ?? null };
}
