import type { Command } from 'commander';
import { once, wholeNumber } from '../option-parsers.js';
import type { AuditFlags } from './audit.js';

export function addAuditCommands(program: Command): void {
  program
    .command('audit')
    .description('show who changed, replayed or discarded what, newest first')
    .option('--tenant <id>', 'only this tenant', once)
    .option('--action <action>', 'such as key.revoked, or key for all that concern keys', once)
    .option('--target <id>', 'only what was done to this tenant, bot, key or dead letter', once)
    .option('--key <id>', 'only what this key did', once)
    .option('--since <time>', 'from this time: 2h, 2026-12-25 or 2026-12-25T10:00:00Z', once)
    .option('--until <time>', 'up to this time', once)
    .option('--limit <count>', 'how many to list', wholeNumber, 50)
    .option('--json', 'print JSON')
    .action(async (flags: AuditFlags) => (await import('./audit.js')).audit(flags));
}
