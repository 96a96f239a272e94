import type { Command } from 'commander';
import type { SecretsFlags } from './secrets.js';

export function addSecretCommands(program: Command): void {
  const secrets = program.command('secrets').description('look after the master key');
  secrets
    .command('status')
    .description('show what is wrapped under which master key, and whether an old one can be dropped')
    .option('--json', 'print JSON')
    .action(async (flags: SecretsFlags) => (await import('./secrets.js')).status(flags));
  secrets
    .command('rotate')
    .description('wrap every data key under the current master key; safe to interrupt and to repeat')
    .option('--force', 'go on although a running process lacks that key')
    .option('--json', 'print JSON')
    .action(async (flags: SecretsFlags) => (await import('./secrets.js')).rotate(flags));
}
