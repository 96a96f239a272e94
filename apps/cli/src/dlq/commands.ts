import type { Command } from 'commander';
import { once, wholeNumber } from '../option-parsers.js';
import type { InspectFlags, ListFlags } from './inspect.js';
import type { SettleFlags } from './settle.js';

const DEFAULT_LIMIT = 50;

function withFilters(command: Command): Command {
  return command
    .option('--tenant <id>', 'only this tenant', once)
    .option('--bot <id>', 'only this bot', once)
    .option('--stage <stage>', 'only this stage, such as ingest, router or outbound-sender', once)
    .option('--reason <reason>', 'only this reason, as "groups" shows it', once)
    .option('--since <time>', 'from this time: 2h, 2026-12-25 or 2026-12-25T10:00:00Z', once)
    .option('--until <time>', 'up to this time', once)
    .option('--json', 'print JSON');
}

function withSelection(command: Command): Command {
  return withFilters(command.argument('[ids...]', 'dead letters, unless filters or --all select them'))
    .option('--all', 'every dead letter')
    .option('--dry-run', 'count what matches and change nothing');
}

export function addDeadLetterCommands(program: Command): void {
  const dlq = program.command('dlq').description('inspect, retry and discard dead letters');

  withFilters(dlq.command('list').description('list dead letters, newest first'))
    .option('--limit <count>', 'how many to list', wholeNumber, DEFAULT_LIMIT)
    .option('--cursor <cursor>', 'go on where an earlier list ended')
    .action(async (flags: ListFlags) => (await import('./inspect.js')).list(flags));

  dlq
    .command('show')
    .description("show one dead letter, with each attempt's error and the payload")
    .argument('<id>')
    .option('--json', 'print JSON')
    .action(async (id: string, flags: InspectFlags) => (await import('./inspect.js')).show(id, flags));

  withFilters(dlq.command('groups').description('count dead letters by tenant, stage and reason')).action(
    async (flags: InspectFlags) => (await import('./inspect.js')).groups(flags),
  );

  withSelection(dlq.command('retry').description('send dead letters through again'))
    .option('--payload <file>', 'replace the payload of one letter with this JSON; - is standard input')
    .action(async (ids: string[], flags: SettleFlags) =>
      (await import('./settle.js')).settle('retry', ids, flags),
    );

  withSelection(dlq.command('discard').description('delete dead letters for good'))
    .option('-y, --yes', 'discard in bulk without asking')
    .action(async (ids: string[], flags: SettleFlags) =>
      (await import('./settle.js')).settle('discard', ids, flags),
    );
}
