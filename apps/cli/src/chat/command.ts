import { type Command, Option } from 'commander';
import { wholeNumber } from '../option-parsers.js';
import type { ChatFlags } from './chat.js';

/** Digits that every platform takes as a user: WhatsApp wants a phone number. */
const DEFAULT_USER = '15555550123';
const DEFAULT_WAIT_SECONDS = 10;

export function addChatCommand(program: Command): void {
  program
    .command('chat')
    .description('talk to a bot of the running "relevo up", as a simulated user')
    .addOption(new Option('--bot <id>', 'the simulated bot to talk to').conflicts('channel'))
    .option('--channel <name>', 'telegram (the default), discord or whatsapp')
    .option('--user <id>', "the user's id on the platform", DEFAULT_USER)
    .option('--language <code>', "the user's language, such as es-MX")
    .option('--wait <seconds>', 'how long to wait for a reply', wholeNumber, DEFAULT_WAIT_SECONDS)
    .action(async (flags: ChatFlags) => (await import('./chat.js')).chat(flags));
}
