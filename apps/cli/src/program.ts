import { createRequire } from 'node:module';
import { Command } from './command.js';
import { printableLines } from './terminal.js';
import { addBotCommands } from './bots/commands.js';
import { addBroadcastCommands } from './broadcasts/commands.js';
import { addChatCommand } from './chat/command.js';
import { addDeadLetterCommands } from './dlq/commands.js';
import { addConfigCommands } from './apply/commands.js';
import { addServiceCommands } from './serve/commands.js';
import { addTenantCommands } from './tenants/commands.js';
import { addKeyCommands } from './keys/commands.js';
import { addSecretCommands } from './secrets/commands.js';
import { addUpCommand } from './up/command.js';
import { addUsageCommands } from './usage/commands.js';
import { addPrivacyCommands } from './privacy/commands.js';
import { addAuditCommands } from './audit/commands.js';
import { addBackupCommands } from './backup/commands.js';
import { addDoctorCommand } from './doctor/command.js';
import { addInitCommand } from './init/command.js';
import { addStatusCommand } from './status/command.js';
import { addTailCommand } from './tail/command.js';
import { addTraceCommand } from './trace/command.js';

// Each action imports its own code, so that help does not wait for the services to load.

function readVersion(): string {
  const manifest = createRequire(import.meta.url)('relevo/package.json') as { version: string };
  return manifest.version;
}

export function createProgram(): Command {
  const program = new Command('relevo')
    .description('The backbone for Telegram, Discord and WhatsApp bots')
    .details(
      'Commands find the API at RELEVO_URL, with RELEVO_TOKEN, or else use the "relevo up" of this folder.',
    )
    .manual('cli.md')
    .example('relevo up', 'Try it all on this machine')
    .example('relevo dlq retry --help', "A command's options and examples")
    .version(readVersion(), '-V, --version', 'print the version')
    .helpOption('-h, --help', 'show this help')
    // Commander's complaints quote what was typed, which a script may have taken from a user.
    .configureOutput({ outputError: (text, write) => write(printableLines(text)) })
    .showHelpAfterError('(add --help for usage)')
    .exitOverride();

  program.commandsGroup('Get started:');
  addInitCommand(program);
  addUpCommand(program);
  addChatCommand(program);

  program.commandsGroup('Configure:');
  addConfigCommands(program);
  addTenantCommands(program);
  addBotCommands(program);
  addKeyCommands(program);

  program.commandsGroup('Watch and repair:');
  addStatusCommand(program);
  addTailCommand(program);
  addDoctorCommand(program);
  addTraceCommand(program);
  addDeadLetterCommands(program);
  addUsageCommands(program);
  addAuditCommands(program);

  program.commandsGroup("Users' messages and data:");
  addBroadcastCommands(program);
  addPrivacyCommands(program);

  program.commandsGroup('Run an installation:');
  addServiceCommands(program);
  addBackupCommands(program);
  addSecretCommands(program);

  return program
    .commandsGroup('Help:')
    .helpCommand('help [command]', 'show the options and examples of a command');
}
