import type { Command } from 'commander';
import { once } from '../option-parsers.js';
import type { CreateFlags, ListFlags } from './keys.js';

export function addKeyCommands(program: Command): void {
  const keys = program.command('keys').description("make, list and revoke tenants' API keys");

  keys
    .command('create')
    .description('make a key, and print it this once')
    .option('--tenant <id>', "whose it is; with a key as the token, that key's tenant", once)
    .option('--name <name>', 'what it is for', once)
    .option('--scopes <list>', 'of read, send, support, secrets and manage; read,send if left out', once)
    .option('--expires <time>', 'when it stops working: 90d, 2027-06-01 or 2027-06-01T10:00:00Z', once)
    .option('--json', 'print JSON')
    .action(async (flags: CreateFlags) => (await import('./keys.js')).create(flags));

  keys
    .command('list')
    .description('list keys, without their secrets')
    .option('--tenant <id>', 'only this tenant', once)
    .option('--json', 'print JSON')
    .action(async (flags: ListFlags) => (await import('./keys.js')).list(flags));

  keys
    .command('revoke')
    .description('stop a key from working')
    .argument('<id>', 'as "list" shows it')
    .action(async (id: string) => (await import('./keys.js')).revoke(id));
}
