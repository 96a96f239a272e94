import { randomInt } from 'node:crypto';
import { ControlApi } from './control/control-api.js';
import { BotDirectory } from './core/bot-directory.js';
import { Runtime } from './core/runtime.js';
import type { SimulatedBot } from './core/simulated-bot.js';
import type { Channel } from './core/types.js';
import { CDN_ROOT } from './discord/cdn.js';
import { DiscordPlatform } from './discord/discord-platform.js';
import { ApiServer, type Mount } from './http/api-server.js';
import { TelegramPlatform } from './telegram/telegram-platform.js';
import { WHATSAPP_ROOT } from './whatsapp/app-state.js';
import { WhatsAppPlatform } from './whatsapp/whatsapp-platform.js';

const DEFAULT_RECORD_MAX = 100_000;
const ROOTS = { telegram: '/telegram', discord: '/discord/api', whatsapp: WHATSAPP_ROOT };

export interface SimulatorOptions {
  /** On 127.0.0.1. The default, 0, takes any free port. */
  port?: number;
  latencyMs?: number;
  /** How many sends, and how many refusals, each bot keeps on record. */
  recordMax?: number;
  /** Replays retry jitter and the `chance` of faults. Ids and credentials are always new. */
  seed?: number;
  /** Turns the control API on. */
  controlToken?: string;
  /** The monotonic clock, in milliseconds, behind limits, expiry and `arrivedAtMs`. */
  now?: () => number;
}

/** Telegram, Discord and WhatsApp on one loopback port. */
export class Simulator {
  /** Delays the platforms' answers. Limits are judged, and sends recorded, on arrival. */
  latencyMs: number;
  readonly seed: number;
  readonly telegram: Pick<TelegramPlatform, 'addBot'>;
  readonly discord: Pick<DiscordPlatform, 'addBot'>;
  readonly whatsapp: Pick<WhatsAppPlatform, 'addApp'>;
  readonly #directory = new BotDirectory();
  readonly #runtime: Runtime;
  readonly #server: ApiServer;
  #stopping: Promise<unknown> | undefined;

  static async start(options: SimulatorOptions = {}): Promise<Simulator> {
    const simulator = new Simulator(options);
    simulator.#runtime.origin = await simulator.#server.listen(options.port ?? 0);
    return simulator;
  }

  private constructor(options: SimulatorOptions) {
    const { recordMax = DEFAULT_RECORD_MAX, now = (): number => performance.now(), controlToken } = options;
    if (!Number.isInteger(recordMax) || recordMax < 0) {
      throw new RangeError(`recordMax must be a whole number from 0, not ${recordMax}`);
    }
    this.latencyMs = options.latencyMs ?? 0;
    this.seed = options.seed ?? randomInt(2 ** 32);
    this.#runtime = new Runtime({ now, recordMax, seed: this.seed });

    const telegram = new TelegramPlatform(this.#runtime, this.#directory);
    const discord = new DiscordPlatform(this.#runtime, this.#directory);
    const whatsapp = new WhatsAppPlatform(this.#runtime, this.#directory);
    this.telegram = telegram;
    this.discord = discord;
    this.whatsapp = whatsapp;

    const latencyMs = (): number => this.latencyMs;
    const mounts: Mount[] = [
      { root: ROOTS.telegram, api: telegram, latencyMs },
      { root: ROOTS.discord, api: discord, latencyMs },
      { root: CDN_ROOT, api: discord.cdn, latencyMs },
      { root: ROOTS.whatsapp, api: whatsapp, latencyMs },
    ];
    if (controlToken) {
      mounts.push({
        root: '/control',
        api: new ControlApi(this.#directory, controlToken),
        latencyMs: () => 0,
      });
    }
    this.#server = new ApiServer(mounts, now);
    this.#server.onUpgrade((...upgrade) => discord.gateway.upgrade(...upgrade));
  }

  get url(): string {
    return this.#runtime.origin;
  }

  /** The values for TELEGRAM_API_ROOT, DISCORD_API_ROOT and WHATSAPP_API_ROOT. */
  get roots(): Record<Channel, string> {
    return {
      telegram: this.url + ROOTS.telegram,
      discord: this.url + ROOTS.discord,
      whatsapp: this.url + ROOTS.whatsapp,
    };
  }

  get bots(): SimulatedBot[] {
    return this.#directory.list();
  }

  /** Closes every connection and gives up every pending webhook. The record stays readable. */
  async stop(): Promise<void> {
    this.#stopping ??= Promise.all([this.#runtime.stop(), this.#server.close()]);
    await this.#stopping;
  }
}
