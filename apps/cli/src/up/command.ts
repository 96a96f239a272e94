import type { Command } from '../command.js';
import type { UpFlags } from './start.js';

export function addUpCommand(program: Command): void {
  program
    .command('up')
    .description('run everything on this machine, with a simulator and a demo')
    .details(
      'It starts local infrastructure, migrates, and runs every service, the simulator, a demo tenant and the playground. "npm start" runs it.',
    )
    .manual('simulator.md#the-playground')
    .option('--jaeger', 'also start a local Jaeger, and send it every trace')
    .option('--restore <file>', 'first load this backup; the database must be empty')
    .example('relevo up', 'Start the infrastructure, every service and the demo')
    .example('relevo up --jaeger', 'The same, with traces to look at')
    .action(async (flags: UpFlags) => (await import('./up.js')).up(flags));
}
