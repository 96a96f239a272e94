import { messageOf } from '#concurrency';
import { ApiClient } from '../api/api-client.js';
import { ApiError } from '../api/api-error.js';
import { EXIT_FAILURE, UsageError } from '../failure.js';
import { countOf, printableJson } from '../terminal.js';
import { canConfirm, confirm } from './confirm.js';
import { type Action, DeadLettersApi, type Outcome, parseId } from './dead-letters-api.js';
import { type Filter, type FilterFlags, toFilter } from './filter.js';
import { formatOutcome } from './format.js';
import { readPayload } from './read-payload.js';

export interface SettleFlags extends FilterFlags {
  all?: boolean;
  dryRun?: boolean;
  payload?: string;
  yes?: boolean;
  json?: boolean;
}

function checkSelection(action: Action, ids: readonly string[], filter: Filter, flags: SettleFlags): void {
  const ways = [ids.length > 0, Object.keys(filter).length > 0, flags.all].filter(Boolean).length;
  if (ways !== 1) {
    throw new UsageError(`say what to ${action} in one way: ids, filters such as --tenant, or --all`);
  }
  if (flags.payload !== undefined && ids.length !== 1)
    throw new UsageError('--payload goes with exactly one id');
  if (action === 'discard' && ids.length === 0 && !flags.dryRun && !flags.yes && !canConfirm()) {
    throw new UsageError(
      'discarding in bulk cannot be undone: add --yes, or see what matches with --dry-run',
    );
  }
}

async function settleEach(
  letters: DeadLettersApi,
  action: Action,
  ids: readonly string[],
  flags: SettleFlags,
): Promise<Outcome> {
  const edit = flags.payload === undefined ? undefined : { payload: await readPayload(flags.payload) };
  const outcome: Outcome = { matched: ids.length, done: 0, skipped: [], dry_run: flags.dryRun ?? false };
  for (const id of ids) {
    try {
      if (flags.dryRun) {
        await letters.get(id);
      } else {
        await (action === 'retry' ? letters.retry(id, edit) : letters.discard(id));
        outcome.done += 1;
      }
    } catch (error) {
      const isAboutThisLetter =
        error instanceof ApiError && error.status >= 400 && error.status < 500 && error.status !== 401;
      if (isAboutThisLetter) outcome.skipped.push({ id, detail: error.message });
      else if (outcome.done === 0) throw error;
      else
        throw new Error(`stopped at ${id}, with ${outcome.done} done: ${messageOf(error)}`, { cause: error });
    }
  }
  return outcome;
}

async function settleMatching(
  letters: DeadLettersApi,
  action: Action,
  filter: Filter,
  flags: SettleFlags,
): Promise<Outcome> {
  const dryRun = flags.dryRun ?? false;
  if (action === 'retry' || dryRun || flags.yes) return letters.bulk(action, filter, { dryRun });

  // What dies while the question waits was not counted in it, so it is not discarded.
  const counted = { until: new Date().toISOString(), ...filter };
  const preview = await letters.bulk(action, counted, { dryRun: true });
  if (preview.matched === 0) return { ...preview, dry_run: false };
  if (!(await confirm(`Discard ${countOf(preview.matched, 'dead letter')} for good?`))) {
    throw new Error('not confirmed; nothing was discarded');
  }
  return letters.bulk(action, counted, { dryRun: false });
}

/** Retries or discards the letters that ids, filters or `--all` select. */
export async function settle(action: Action, typedIds: string[], flags: SettleFlags): Promise<void> {
  const ids = [...new Set(typedIds.map(parseId))];
  const filter = toFilter(flags);
  checkSelection(action, ids, filter, flags);

  const letters = new DeadLettersApi(await ApiClient.fromEnvironment());
  const outcome = await (ids.length > 0
    ? settleEach(letters, action, ids, flags)
    : settleMatching(letters, action, filter, flags));
  console.log(flags.json ? printableJson(outcome) : formatOutcome(action, outcome));
  if (outcome.skipped.length > 0) process.exitCode = EXIT_FAILURE;
}
