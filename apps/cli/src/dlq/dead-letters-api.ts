import { z } from 'zod';
import {
  type BulkReport,
  bulkReportSchema,
  deadLetterGroupSchema,
  deadLetterSchema,
  type Page,
  quote,
} from '#contracts';
import type { ApiClient } from '../api/api-client.js';
import { readPages } from '../api/pages.js';
import { UsageError } from '../failure.js';
import type { Filter } from './filter.js';

const ROOT = '/v1/dead-letters';

const letterSchema = deadLetterSchema.omit({ version: true });
export type Letter = z.infer<typeof letterSchema>;

const groupsSchema = z.looseObject({ data: z.array(deadLetterGroupSchema) });
export type Groups = z.infer<typeof groupsSchema>;

export type Outcome = BulkReport;

export type Action = 'retry' | 'discard';

/** An id goes into a path, where a word such as `retry` would name another call. */
export function parseId(text: string): string {
  const id = text.trim().toLowerCase();
  if (z.guid().safeParse(id).success) return id;
  throw new UsageError(`${quote(text)} is not a dead letter's id; "relevo dlq list" shows them`);
}

export class DeadLettersApi {
  constructor(private readonly api: ApiClient) {}

  list(filter: Filter, limit: number, cursor?: string): Promise<Page<Letter>> {
    return readPages(this.api, letterSchema, { path: ROOT, query: { ...filter, cursor } }, limit);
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
    return this.api.ask(bulkReportSchema, { method: 'POST', path: `${ROOT}/${action}`, body });
  }
}
