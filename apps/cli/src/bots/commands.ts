import type { Command } from 'commander';
import { once } from '../option-parsers.js';
import type { CheckFlags } from './check.js';

export function addBotCommands(program: Command): void {
  program
    .command('bots')
    .description('look after bots')
    .command('check')
    .description(
      "test bots' credentials, webhooks and permissions against their platforms, and say what to fix",
    )
    .argument('[ids...]', 'every bot if left out')
    .option('--tenant <id>', 'only the bots that this tenant owns', once)
    .option('--json', 'print JSON')
    .action(async (ids: string[], flags: CheckFlags) => (await import('./check.js')).check(ids, flags));
}
