import type { Bot } from '#contracts';
import type { Chores } from '../chores/chores.js';
import type { Ask } from '../chores/inquirer.js';

/** How long a check waits for a chore that it has made due. */
export const CHORE_WAIT_MS = 5000;

/** What checking one bot needs. */
export interface Examination<B extends Bot> {
  bot: B;
  ask: Ask;
  chores: Chores;
  publicUrl: string | undefined;
}
