import type { SimulatedBot } from './simulated-bot.js';
import type { Channel } from './types.js';

/** Every bot of a simulator, by name. */
export class BotDirectory {
  readonly #bots = new Map<string, SimulatedBot>();

  defaultName(channel: Channel): string {
    return `${channel}-${this.#bots.size + 1}`;
  }

  add(bot: SimulatedBot): void {
    if (this.#bots.has(bot.name)) throw new Error(`There is already a bot named "${bot.name}"`);
    this.#bots.set(bot.name, bot);
  }

  get(name: string): SimulatedBot | undefined {
    return this.#bots.get(name);
  }

  list(): SimulatedBot[] {
    return [...this.#bots.values()];
  }
}
