import { type Command, Option } from 'commander';
import { once } from '../option-parsers.js';
import type { UsageFlags } from './usage.js';

export function addUsageCommands(program: Command): void {
  program
    .command('usage')
    .description('show usage by tenant, UTC day and channel, and how each quota stands')
    .option('--tenant <id>', 'only this tenant', once)
    .option('--channel <channel>', 'only telegram, discord or whatsapp', once)
    .option('--from <day>', 'the first day, such as 2026-12-01; by default the first of the month', once)
    .option('--to <day>', 'the last day; by default today', once)
    .addOption(new Option('--csv', 'print CSV, for billing').conflicts('json'))
    .option('--json', 'print JSON')
    .action(async (flags: UsageFlags) => (await import('./usage.js')).usage(flags));
}
