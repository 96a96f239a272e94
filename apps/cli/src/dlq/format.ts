import { countOf, formatTable, printable, printableJson } from '../terminal.js';
import { formatTime } from '../times.js';
import type { Action, Groups, Letter, Outcome } from './dead-letters-api.js';

const DETAIL_LENGTH_MAX = 60;
const NONE = 'No dead letters.';

function shorten(text: string): string {
  return text.length > DETAIL_LENGTH_MAX ? `${text.slice(0, DETAIL_LENGTH_MAX - 1).toWellFormed()}…` : text;
}

export function formatLetters(letters: readonly Letter[]): string {
  if (letters.length === 0) return NONE;
  return formatTable([
    ['ID', 'CREATED', 'TENANT', 'BOT', 'STAGE', 'REASON', 'ATTEMPTS', 'DETAIL'],
    ...letters.map((letter) => [
      letter.id,
      formatTime(letter.created_at),
      letter.tenant_id ?? '-',
      letter.bot_id ?? '-',
      letter.stage,
      letter.reason,
      String(letter.attempts),
      shorten(letter.detail),
    ]),
  ]);
}

export function formatLetter(letter: Letter): string {
  const fields = formatTable([
    ['Id', letter.id],
    ['Created', formatTime(letter.created_at)],
    ['Tenant', letter.tenant_id ?? '-'],
    ['Bot', letter.bot_id ?? '-'],
    ['Stage', letter.stage],
    ['Reason', letter.reason],
    ['Detail', letter.detail],
    ['Attempts', String(letter.attempts)],
    ['Replays', String(letter.replay)],
    ['Trace', letter.trace_id],
  ]);
  const errors = formatTable(letter.errors.map(({ at, reason, detail }) => [formatTime(at), reason, detail]));
  return [fields, errors && `Errors\n${errors}`, `Payload\n${printableJson(letter.payload)}`]
    .filter(Boolean)
    .join('\n\n');
}

export function formatGroups({ data }: Groups): string {
  if (data.length === 0) return NONE;
  return formatTable([
    ['COUNT', 'TENANT', 'STAGE', 'REASON', 'OLDEST', 'NEWEST'],
    ...data.map((group) => [
      String(group.count),
      group.tenant_id ?? '-',
      group.stage,
      group.reason,
      formatTime(group.oldest_at),
      formatTime(group.newest_at),
    ]),
  ]);
}

export function formatOutcome(action: Action, { matched, done, skipped, dry_run }: Outcome): string {
  const letters = countOf(matched, 'dead letter');
  const summary = dry_run
    ? `Would ${action} ${skipped.length > 0 ? `${matched - skipped.length} of ` : ''}${letters}. Nothing was changed.`
    : `${action === 'retry' ? 'Retried' : 'Discarded'} ${done === matched ? '' : `${done} of `}${letters}.`;
  return [...skipped.map(({ id, detail }) => printable(`Skipped ${id}: ${detail}`)), summary].join('\n');
}
