import type { Command } from 'commander';
import type { MigrateFlags } from './migrate.js';

export function addServiceCommands(program: Command): void {
  program
    .command('up')
    .description('run everything on this machine: infrastructure, services, simulator and a demo')
    .option('--jaeger', 'also start a local Jaeger, and send it every trace')
    .action(async (flags: { jaeger?: boolean }) => (await import('../up/up.js')).up(flags));

  program
    .command('migrate')
    .description("migrate every service's database schema, then exit")
    .option('--roles', 'also give each service a database role of its own, and print the URLs of new ones')
    .option('--wait', 'keep trying while Postgres is away or a table is locked')
    .option('--skip-in-outage', 'succeed without migrating if Postgres is away')
    .action(async (flags: MigrateFlags) => (await import('./migrate.js')).migrate(flags));

  program
    .command('serve')
    .description('run services in this process, on the infrastructure in the environment')
    .argument('<services...>', '"all", or names such as "router outbound-sender"')
    .action(async (names: string[]) => (await import('./serve.js')).serve(names));
}
