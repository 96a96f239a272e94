import type { Command } from '../command.js';
import type { MigrateFlags } from './migrate.js';

export function addServiceCommands(program: Command): void {
  program
    .command('serve')
    .description('run services, on the infrastructure in the environment')
    .details('They run in one process, on AMQP_URL, DATABASE_URL and REDIS_URL.')
    .manual('deployment.md')
    .argument('<services...>', '"all", or names such as "router outbound-sender"')
    .example('relevo serve all', 'Every service in this process, behind one PORT')
    .example('relevo serve router outbound-sender', 'Only these two; any number of copies may run')
    .action(async (names: string[]) => (await import('./serve.js')).serve(names));

  program
    .command('migrate')
    .description("migrate every service's database schema, then exit")
    .details('It gives up on a table that stays locked for 2 s, rather than hold up the services.')
    .manual('deployment.md#a-database-role-for-each-service')
    .option('--roles', 'also give each service a database role of its own, and print the URLs of new ones')
    .option('--wait', 'keep trying while Postgres is away or a table is locked')
    .option('--skip-in-outage', 'succeed without migrating if Postgres is away')
    .jsonOption()
    .example('relevo migrate', 'Migrate the database at DATABASE_URL; two may run at once')
    .example('relevo migrate --roles > roles.env', "Also keep the URL of each service's new role")
    .action(async (flags: MigrateFlags) => (await import('./migrate.js')).migrate(flags));
}
