import type { Command } from 'commander';
import { once } from '../option-parsers.js';
import type { EraseFlags } from './erase.js';
import type { ExportFlags } from './export.js';

function withSubject(command: Command): Command {
  return command
    .requiredOption('--tenant <id>', 'the tenant', once)
    .option('--bot <id>', 'the bot that the user writes to', once)
    .option('--user <id>', "the user's id on the platform, or a WhatsApp phone number", once)
    .option('--former-bot', 'the tenant no longer has that bot')
    .option('--all', 'the whole tenant, instead of one user');
}

export function addPrivacyCommands(program: Command): void {
  const privacy = program.command('privacy').description('export or erase one user, or a whole tenant');

  withSubject(privacy.command('export').description('write what is stored, as JSON lines'))
    .option('-o, --output <file>', 'a new file, which is kept only if the export is complete', once)
    .action(async (flags: ExportFlags) => (await import('./export.js')).exportData(flags));

  withSubject(privacy.command('erase').description('erase for good, in every service'))
    .option('-y, --yes', 'erase without asking')
    .option('--no-wait', 'return once the erasure is recorded')
    .action(async (flags: EraseFlags) => (await import('./erase.js')).erase(flags));

  privacy
    .command('erasures')
    .description("list a tenant's latest erasures")
    .requiredOption('--tenant <id>', 'the tenant', once)
    .action(async ({ tenant }: { tenant: string }) => (await import('./erase.js')).list(tenant));
}
