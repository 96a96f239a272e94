import { type Api, type ApiClient, ApiError } from '#sdk';
import { connect } from '../api/connect.js';
import { EXIT_FAILURE, UsageError } from '../failure.js';
import { parseName } from '../input/ids.js';
import { note, printResult } from '../output/print.js';
import { withProgress } from '../output/progress.js';
import { countOf } from '../terminal.js';
import { type BotsFlags, readBots } from './bots.js';
import { formatCheck, formatSummary } from './format.js';

const CHECKS_AT_ONCE = 4;

async function listIds(api: ApiClient, tenant: string | undefined): Promise<string[]> {
  const { data } = await readBots(api, tenant);
  const own = data.filter(({ shared }) => !shared);
  if (own.length < data.length)
    note(`Left out ${countOf(data.length - own.length, 'shared bot')}, which only the operator may check.`);
  if (own.length === 0) throw new Error('there is no bot to check; add one with "relevo apply"');
  return own.map(({ id }) => id);
}

/** A mistyped id, or a shared bot's, is a problem among the others, and does not cost their results. */
async function checkOne(api: ApiClient, id: string): Promise<Api.BotsCheckAnswer> {
  try {
    return await api.bots.check(id);
  } catch (error) {
    if (!(error instanceof ApiError && [403, 404].includes(error.status))) throw error;
    const finding = {
      status: 'problem',
      subject: 'id',
      detail: error.message,
      fix: error.status === 404 ? 'Check the id, or apply the bot' : 'Ask the operator to check it',
    };
    return { bot_id: id, channel: 'unknown', status: 'problem', findings: [finding] };
  }
}

export async function check(typedIds: string[], flags: BotsFlags): Promise<void> {
  const { tenant, json } = flags;
  if (typedIds.length > 0 && tenant !== undefined) throw new UsageError('give ids or --tenant, not both');
  const given = [...new Set(typedIds.map((id) => parseName('bot', id)))];
  const api = await connect();
  const ids = given.length > 0 ? given : await listIds(api, tenant);

  const checks: Api.BotsCheckAnswer[] = [];
  while (checks.length < ids.length) {
    const next = ids.slice(checks.length, checks.length + CHECKS_AT_ONCE);
    const done = await withProgress(`Checking bots: ${checks.length} of ${ids.length} done`, () =>
      Promise.all(next.map((id) => checkOne(api, id))),
    );
    if (!json) for (const result of done) console.log(`${formatCheck(result)}\n`);
    checks.push(...done);
  }
  printResult(flags, { data: checks }, ({ data }) => formatSummary(data));
  if (checks.some(({ status }) => status === 'problem')) process.exitCode = EXIT_FAILURE;
}
