import { z } from 'zod';
import { type BotCheck, botCheckSchema, LIMITS, nameSchema, quote } from '#contracts';
import { ApiClient } from '../api/api-client.js';
import { ApiError } from '../api/api-error.js';
import { EXIT_FAILURE, UsageError } from '../failure.js';
import { printableJson } from '../terminal.js';
import { formatCheck, formatSummary } from './format.js';

const CHECKS_AT_ONCE = 4;

const pageSchema = z.object({
  data: z.array(z.object({ id: z.string() })),
  next_cursor: z.string().nullable(),
});

export interface CheckFlags {
  tenant?: string;
  json?: boolean;
}

function parseIds(typed: string[]): string[] {
  const wrong = typed.find((id) => !nameSchema.safeParse(id).success);
  if (wrong !== undefined) throw new UsageError(`${quote(wrong)} is not a bot's id`);
  return [...new Set(typed)];
}

async function listIds(api: ApiClient, tenant_id: string | undefined): Promise<string[]> {
  const ids: string[] = [];
  let cursor: string | undefined;
  do {
    const query = { tenant_id, cursor, limit: LIMITS.pageSize };
    const page = await api.ask(pageSchema, { method: 'GET', path: '/v1/bots', query });
    ids.push(...page.data.map(({ id }) => id));
    cursor = page.data.length > 0 ? (page.next_cursor ?? undefined) : undefined;
  } while (cursor !== undefined);
  if (ids.length === 0) throw new Error('there is no bot to check; add one with "relevo apply"');
  return ids;
}

/** A mistyped id is a problem among the others, and does not cost their results. */
async function checkOne(api: ApiClient, id: string): Promise<BotCheck> {
  try {
    return await api.ask(botCheckSchema, { method: 'POST', path: `/v1/bots/${id}/check` });
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 404)) throw error;
    const finding = {
      status: 'problem',
      subject: 'id',
      detail: error.message,
      fix: 'Check the id, or apply the bot',
    };
    return { bot_id: id, channel: 'unknown', status: 'problem', findings: [finding] };
  }
}

export async function check(typedIds: string[], { tenant, json }: CheckFlags): Promise<void> {
  if (typedIds.length > 0 && tenant !== undefined) throw new UsageError('give ids or --tenant, not both');
  const given = parseIds(typedIds);
  const api = await ApiClient.fromEnvironment();
  const ids = given.length > 0 ? given : await listIds(api, tenant);

  const checks: BotCheck[] = [];
  while (checks.length < ids.length) {
    const next = ids.slice(checks.length, checks.length + CHECKS_AT_ONCE);
    const done = await Promise.all(next.map((id) => checkOne(api, id)));
    if (!json) for (const result of done) console.log(`${formatCheck(result)}\n`);
    checks.push(...done);
  }
  console.log(json ? printableJson({ data: checks }) : formatSummary(checks));
  if (checks.some(({ status }) => status === 'problem')) process.exitCode = EXIT_FAILURE;
}
