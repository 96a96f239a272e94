import { messageOf } from '#concurrency';
import { LIMITS } from '#contracts';
import { type Api, type ApiClient, ApiError } from '#sdk';
import { connect } from '../api/connect.js';
import type { JsonFlags } from '../command.js';
import { EXIT_FAILURE, UsageError } from '../failure.js';
import { confirm, requireConsent, willAsk, type YesFlags } from '../input/confirm.js';
import { parseId } from '../input/ids.js';
import { printResult } from '../output/print.js';
import { withProgress } from '../output/progress.js';
import { countOf } from '../terminal.js';
import { type Filter, type FilterFlags, toFilter } from './filter.js';
import { type Action, formatOutcome, type Outcome } from './format.js';
import { readPayload } from './read-payload.js';

const SKIPPED_LISTED_MAX = 100;
const DOING = { retry: 'Retrying', discard: 'Discarding' };

type Letters = ApiClient['deadLetters'];

export interface SettleFlags extends FilterFlags, JsonFlags, YesFlags {
  all?: boolean;
  dryRun?: boolean;
  payload?: string;
}

function checkSelection(action: Action, ids: readonly string[], filter: Filter, flags: SettleFlags): void {
  const ways = [ids.length > 0, Object.keys(filter).length > 0, flags.all].filter(Boolean).length;
  if (ways !== 1) {
    throw new UsageError(`say what to ${action} in one way: ids, filters such as --tenant, or --all`);
  }
  if (flags.payload !== undefined && ids.length !== 1)
    throw new UsageError('--payload goes with exactly one id');
  if (action === 'discard' && ids.length === 0 && !flags.dryRun) requireConsent(flags, 'discarding in bulk');
}

function confirmDiscard(flags: YesFlags, total: number): Promise<void> {
  return confirm(flags, `Discard ${countOf(total, 'dead letter')} for good?`);
}

function isAboutOneLetter(error: unknown): error is ApiError {
  return error instanceof ApiError && error.status >= 400 && error.status < 500 && error.status !== 401;
}

async function settleEach(
  letters: Letters,
  action: Action,
  ids: readonly string[],
  flags: SettleFlags,
): Promise<Outcome> {
  const { dryRun = false, payload } = flags;
  const edit = payload === undefined ? undefined : { payload: await readPayload(payload) };
  if (action === 'discard' && !dryRun) await confirmDiscard(flags, ids.length);

  const outcome: Outcome = { matched: ids.length, done: 0, skipped: [], dry_run: dryRun };
  await withProgress(dryRun ? 'Counting' : DOING[action], async (progress) => {
    for (const [index, id] of ids.entries()) {
      progress.update(`${index + 1} of ${ids.length}`);
      try {
        if (dryRun) {
          await letters.get(id);
        } else {
          await (action === 'retry' ? letters.retry(id, edit) : letters.discard(id));
          outcome.done += 1;
        }
      } catch (error) {
        if (isAboutOneLetter(error)) outcome.skipped.push({ id, detail: error.message });
        else if (outcome.done === 0) throw error;
        else
          throw new Error(`stopped at ${id}, with ${outcome.done} done: ${messageOf(error)}`, {
            cause: error,
          });
      }
    }
  });
  return outcome;
}

/** An empty filter means every letter. */
function selectionOf(filter: Filter): Filter | { all: true } {
  return Object.keys(filter).length > 0 ? filter : { all: true };
}

/** Given a limit, it also answers with a cursor that reaches only the letters that it counted. */
function count(
  letters: Letters,
  action: Action,
  filter: Filter,
  limit?: number,
): Promise<Api.DeadLettersRetryAllAnswer> {
  return withProgress('Counting', () =>
    letters[`${action}All`]({ ...selectionOf(filter), dry_run: true, limit }),
  );
}

/** In steps, so that there is progress to show and no call outlasts its time limit. */
function settleInSteps(letters: Letters, action: Action, filter: Filter, start?: string): Promise<Outcome> {
  return withProgress(DOING[action], async (progress) => {
    const outcome: Outcome = { matched: 0, done: 0, skipped: [], dry_run: false };
    let cursor = start;
    do {
      const body = { ...selectionOf(filter), dry_run: false, limit: LIMITS.pageSize, cursor };
      const step = await letters[`${action}All`](body).catch((error: unknown) => {
        if (outcome.done === 0) throw error;
        throw new Error(`stopped with ${outcome.done} done: ${messageOf(error)}`, { cause: error });
      });
      // A later step counts only what is left.
      outcome.matched ||= step.matched;
      outcome.done += step.done;
      outcome.skipped = [...outcome.skipped, ...step.skipped].slice(0, SKIPPED_LISTED_MAX);
      progress.update(`${outcome.done} of ${outcome.matched}`);
      cursor = step.next_cursor ?? undefined;
    } while (cursor !== undefined);
    return outcome;
  });
}

async function settleMatching(
  letters: Letters,
  action: Action,
  filter: Filter,
  flags: SettleFlags,
): Promise<Outcome> {
  if (flags.dryRun) return count(letters, action, filter);
  if (action === 'retry' || !willAsk(flags)) return settleInSteps(letters, action, filter);

  // What arrives while the question waits was not counted in it, so it is not discarded.
  const { matched, next_cursor } = await count(letters, action, filter, LIMITS.pageSize);
  if (matched === 0) return { matched, done: 0, skipped: [], dry_run: false };
  await confirmDiscard(flags, matched);
  return settleInSteps(letters, action, filter, next_cursor ?? undefined);
}

/** Retries or discards the letters that ids, filters or `--all` select. */
export async function settle(action: Action, typedIds: string[], flags: SettleFlags): Promise<void> {
  const ids = [...new Set(typedIds.map((id) => parseId('dead letter', id)))];
  const filter = toFilter(flags);
  checkSelection(action, ids, filter, flags);

  const { deadLetters } = await connect();
  const outcome = await (ids.length > 0
    ? settleEach(deadLetters, action, ids, flags)
    : settleMatching(deadLetters, action, filter, flags));
  printResult(flags, outcome, () => formatOutcome(action, outcome));
  if (outcome.skipped.length > 0) process.exitCode = EXIT_FAILURE;
}
