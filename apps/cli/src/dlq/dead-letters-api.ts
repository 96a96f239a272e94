import { z } from 'zod';
import { deadLetterSchema, LIMITS, quote } from '#contracts';
import type { ApiClient } from '../api/api-client.js';
import { UsageError } from '../failure.js';
import type { Filter } from './filter.js';

const ROOT = '/v1/dead-letters';

const letterSchema = deadLetterSchema.omit({ version: true });
export type Letter = z.infer<typeof letterSchema>;

const pageSchema = z.object({ data: z.array(letterSchema), next_cursor: z.string().nullable() });
export type Page = z.infer<typeof pageSchema>;

const groupsSchema = z.looseObject({
  data: z.array(
    z.looseObject({
      tenant_id: z.string().nullable(),
      stage: z.string(),
      reason: z.string(),
      count: z.number(),
      oldest_at: z.string(),
      newest_at: z.string(),
    }),
  ),
});
export type Groups = z.infer<typeof groupsSchema>;

const outcomeSchema = z.looseObject({
  matched: z.number(),
  done: z.number(),
  skipped: z.array(z.object({ id: z.string(), detail: z.string() })),
  dry_run: z.boolean(),
});
export type Outcome = z.infer<typeof outcomeSchema>;

export type Action = 'retry' | 'discard';

/** An id goes into a path, where a word such as `retry` would name another call. */
export function parseId(text: string): string {
  const id = text.trim().toLowerCase();
  if (z.guid().safeParse(id).success) return id;
  throw new UsageError(`${quote(text)} is not a dead letter's id; "relevo dlq list" shows them`);
}

export class DeadLettersApi {
  constructor(private readonly api: ApiClient) {}

  /** The newest `limit` letters, over as many pages as that takes. */
  async list(filter: Filter, limit: number, firstCursor?: string): Promise<Page> {
    const data: Letter[] = [];
    let cursor = firstCursor;
    do {
      const query = { ...filter, limit: Math.min(limit - data.length, LIMITS.pageSize), cursor };
      const page = await this.api.ask(pageSchema, { method: 'GET', path: ROOT, query });
      data.push(...page.data);
      cursor = page.data.length > 0 ? (page.next_cursor ?? undefined) : undefined;
    } while (cursor !== undefined && data.length < limit);
    return { data, next_cursor: cursor ?? null };
  }

  get(id: string): Promise<Letter> {
    return this.api.ask(letterSchema, { method: 'GET', path: `${ROOT}/${id}` });
  }

  groups(filter: Filter): Promise<Groups> {
    return this.api.ask(groupsSchema, { method: 'GET', path: `${ROOT}/groups`, query: filter });
  }

  async retry(id: string, edit?: { payload: unknown }): Promise<void> {
    await this.api.send({ method: 'POST', path: `${ROOT}/${id}/retry`, body: edit });
  }

  async discard(id: string): Promise<void> {
    await this.api.send({ method: 'DELETE', path: `${ROOT}/${id}` });
  }

  /** An empty filter means every letter. */
  bulk(action: Action, filter: Filter, { dryRun }: { dryRun: boolean }): Promise<Outcome> {
    const selection = Object.keys(filter).length > 0 ? filter : { all: true };
    const body = { ...selection, dry_run: dryRun };
    return this.api.ask(outcomeSchema, { method: 'POST', path: `${ROOT}/${action}`, body });
  }
}
