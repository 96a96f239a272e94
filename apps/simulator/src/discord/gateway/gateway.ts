import { givenUp } from '../../core/deliveries.js';
import type { Delivery } from '../../core/types.js';
import type { JsonObject } from '../../http/exchange.js';
import type { DiscordBotState } from '../bot-state.js';
import { Op } from './protocol.js';
import type { GatewaySettings } from './sessions.js';
import { userMessage, type DiscordMessage, type WriteInput } from './user-message.js';

export const NO_SESSION = 'No Gateway session takes this event';

/** What a test can do to, and learn about, one bot's Gateway. */
export class DiscordGateway {
  /** Can be changed at any time. */
  readonly settings: GatewaySettings;
  readonly #bot: DiscordBotState;

  constructor(bot: DiscordBotState) {
    this.#bot = bot;
    this.settings = bot.sessions.settings;
  }

  /** Every identify with the right token, the refused ones too. */
  get identifyCount(): number {
    return this.#bot.sessions.identifyCount;
  }

  get resumeCount(): number {
    return this.#bot.sessions.resumeCount;
  }

  /** In order. A shard that is connected twice is listed twice. */
  get connectedShards(): number[] {
    const connected = this.#bot.sessions
      .live()
      .filter(({ socket }) => socket && socket.readyState === socket.OPEN);
    return connected.map(({ shard }) => shard[0]).sort((a, b) => a - b);
  }

  /** Connected or resumable. */
  get sessionCount(): number {
    return this.#bot.sessions.live().length;
  }

  write(input: WriteInput): Delivery<DiscordMessage> {
    return this.dispatch('MESSAGE_CREATE', userMessage(this.#bot, input));
  }

  /** The Gateway has no acknowledgement: `ok` says that a session took the event, and `attempts` how many did. */
  dispatch<Data extends JsonObject>(type: string, data: Data): Delivery<Data> {
    this.#bot.places.learnFromEvent(type, data);
    const attempts = this.#bot.sessions.dispatch(type, data);
    const answer = attempts > 0 ? { ok: true, status: 0, body: '', attempts } : givenUp(NO_SESSION);
    return { payload: data, accepted: Promise.resolve(answer) };
  }

  /** Closes every connection with the code, or without one cuts it. */
  drop(code?: number): void {
    for (const socket of this.#bot.sessions.sockets) {
      if (code === undefined) socket.terminate();
      else socket.close(code);
    }
  }

  requestReconnect(): void {
    this.#tellAll(Op.reconnect, null);
  }

  /** Ends every session, with whatever it had collected. */
  invalidateSessions(): void {
    const { sessions } = this.#bot;
    for (const session of sessions.live()) sessions.end(session);
    this.#tellAll(Op.invalidSession, false);
  }

  #tellAll(op: number, d: unknown): void {
    for (const socket of this.#bot.sessions.sockets) socket.send(JSON.stringify({ t: null, s: null, op, d }));
  }
}
