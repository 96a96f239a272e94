import type { Command } from 'commander';

export function addTenantCommands(program: Command): void {
  const tenants = program.command('tenants').description('list, suspend and resume tenants');

  tenants
    .command('list')
    .description('list tenants, with their profiles and whether they are suspended')
    .option('--json', 'print JSON')
    .action(async (flags: { json?: boolean }) => (await import('./tenants.js')).list(flags));

  tenants
    .command('suspend')
    .description("make a tenant's work wait, losing none of it")
    .argument('<id>', 'the tenant')
    .action(async (id: string) => (await import('./tenants.js')).change(id, 'suspend'));

  tenants
    .command('resume')
    .description("let a suspended tenant's work go on")
    .argument('<id>', 'the tenant')
    .action(async (id: string) => (await import('./tenants.js')).change(id, 'resume'));
}
