import type { Command } from 'commander';
import { once } from '../option-parsers.js';

export function addConfigCommands(program: Command): void {
  program
    .command('apply')
    .description('create or update the tenants and bots in a YAML or JSON file')
    .requiredOption('-f, --file <file>', 'the configuration; - is standard input', once)
    .option('--prune', 'also remove the tenants, bots, guilds and numbers that the file leaves out')
    .action(async (flags: { file: string; prune?: boolean }) => (await import('./apply.js')).apply(flags));
}
