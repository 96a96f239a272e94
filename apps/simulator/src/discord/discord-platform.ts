import type { BotDirectory } from '../core/bot-directory.js';
import type { Runtime } from '../core/runtime.js';
import type { Api, ApiOutcome, ApiRequest } from '../http/exchange.js';
import { failure, UNKNOWN_WEBHOOK } from './answers.js';
import { DiscordBotState, type DiscordBotOptions } from './bot-state.js';
import { DiscordBot } from './discord-bot.js';
import { InteractionDelivery } from './interaction-delivery.js';
import { answerInteraction, createMessage } from './message-routes.js';

const CREATE_MESSAGE = /^POST \/v10\/channels\/([^/]+)\/messages$/;
const EDIT_ORIGINAL = /^PATCH \/v10\/webhooks\/([^/]+)\/([^/]+)\/messages\/(?:@|%40)original$/;
const FOLLOW_UP = /^POST \/v10\/webhooks\/([^/]+)\/([^/]+)$/;

export class DiscordPlatform implements Api {
  readonly tooLarge = failure(413, 40005, 'Request entity too large');
  readonly #runtime: Runtime;
  readonly #directory: BotDirectory;
  readonly #botsByAuthorization = new Map<string, DiscordBotState>();
  readonly #botsByApplicationId = new Map<string, DiscordBotState>();

  constructor(runtime: Runtime, directory: BotDirectory) {
    this.#runtime = runtime;
    this.#directory = directory;
  }

  addBot(options: DiscordBotOptions = {}): DiscordBot {
    const state = new DiscordBotState(this.#runtime, options);
    const authorization = `Bot ${state.token}`;
    if (this.#botsByAuthorization.has(authorization) || this.#botsByApplicationId.has(state.applicationId)) {
      throw new Error('Another Discord bot already has this token or application id');
    }
    const delivery = new InteractionDelivery(this.#runtime, state, options);
    const bot = new DiscordBot(options.name ?? this.#directory.defaultName('discord'), state, delivery);
    this.#directory.add(bot);
    this.#botsByAuthorization.set(authorization, state);
    this.#botsByApplicationId.set(state.applicationId, state);
    return bot;
  }

  handle(request: ApiRequest): ApiOutcome {
    const route = `${request.method} ${request.path}`;
    const caller = this.#botsByAuthorization.get(request.headers.authorization ?? '');

    const channel = CREATE_MESSAGE.exec(route)?.[1];
    if (channel) return caller ? createMessage(caller, channel, request) : failure(401);

    const [, applicationId, token] = EDIT_ORIGINAL.exec(route) ?? FOLLOW_UP.exec(route) ?? [];
    if (applicationId && token) {
      const bot = this.#botsByApplicationId.get(applicationId);
      if (!bot) return UNKNOWN_WEBHOOK;
      return answerInteraction(bot, token, request.method === 'PATCH' ? 'original' : 'follow_up', request);
    }
    return caller?.gate.record.note(failure(404), request.arrivedAtMs) ?? failure(404);
  }
}
