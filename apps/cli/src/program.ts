import { createRequire } from 'node:module';
import { Command } from 'commander';
import { addBotCommands } from './bots/commands.js';
import { addChatCommand } from './chat/command.js';
import { addDeadLetterCommands } from './dlq/commands.js';
import { once, wholeNumber } from './option-parsers.js';
import type { MigrateFlags } from './serve/migrate.js';
import type { TraceFlags } from './trace/trace.js';

// Each action imports its own code, so that help does not wait for the services to load.

function readVersion(): string {
  // This file runs as dist/apps/cli/src/program.js.
  const manifest = createRequire(import.meta.url)('../../../../package.json') as { version: string };
  return manifest.version;
}

function addServiceCommands(program: Command): void {
  program
    .command('up')
    .description('run everything on this machine: infrastructure, services, simulator and a demo')
    .option('--jaeger', 'also start a local Jaeger, and send it every trace')
    .action(async (flags: { jaeger?: boolean }) => (await import('./up/up.js')).up(flags));

  program
    .command('migrate')
    .description("migrate every service's database schema, then exit")
    .option('--wait', 'keep trying while Postgres is away or a table is locked')
    .option('--skip-in-outage', 'succeed without migrating if Postgres is away')
    .action(async (flags: MigrateFlags) => (await import('./serve/migrate.js')).migrate(flags));

  program
    .command('serve')
    .description('run services in this process, on the infrastructure in the environment')
    .argument('<services...>', '"all", or names such as "router outbound-sender"')
    .action(async (names: string[]) => (await import('./serve/serve.js')).serve(names));
}

function addApplyCommand(program: Command): void {
  program
    .command('apply')
    .description('create or update the tenants and bots in a YAML or JSON file')
    .requiredOption('-f, --file <file>', 'the configuration; - is standard input', once)
    .option('--prune', 'also remove the tenants, bots, guilds and numbers that the file leaves out')
    .action(async (flags: { file: string; prune?: boolean }) =>
      (await import('./apply/apply.js')).apply(flags),
    );
}

function addTraceCommand(program: Command): void {
  program
    .command('trace')
    .description('show what happened to a message and when, and why a user got no reply')
    .argument('<id>', 'of a trace, an event, a message, a dead letter or a chat')
    .option('--tenant <id>', 'only this tenant', once)
    .option('--bot <id>', 'only this bot', once)
    .option('--limit <count>', "how many of a chat's latest messages to show", wholeNumber, 5)
    .option('--json', 'print JSON')
    .action(async (id: string, flags: TraceFlags) => (await import('./trace/trace.js')).trace(id, flags));
}

function addBackupCommands(program: Command): void {
  program
    .command('backup')
    .description("write every service's data to one file, while Relevo runs")
    .argument('[file]', 'where to write; relevo-<time>.dump if left out')
    .action(async (file?: string) => (await import('./backup/backup.js')).backup(file));

  program
    .command('restore')
    .description('load a backup into an empty database')
    .argument('<file>', 'a file that "relevo backup" wrote')
    .action(async (file: string) => (await import('./backup/restore.js')).restore(file));
}

export function createProgram(): Command {
  const program = new Command('relevo')
    .description('The backbone for Telegram, Discord and WhatsApp bots')
    .version(readVersion())
    .showHelpAfterError('(add --help for usage)')
    .exitOverride();
  addServiceCommands(program);
  addApplyCommand(program);
  addBotCommands(program);
  addDeadLetterCommands(program);
  addTraceCommand(program);
  addChatCommand(program);
  addBackupCommands(program);
  return program;
}
