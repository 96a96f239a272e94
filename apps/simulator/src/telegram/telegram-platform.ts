import type { BotDirectory } from '../core/bot-directory.js';
import type { Runtime } from '../core/runtime.js';
import type { Api, ApiOutcome, ApiRequest } from '../http/exchange.js';
import { badRequest, failure } from './answers.js';
import { TelegramBotState, type TelegramBotOptions } from './bot-state.js';
import { BadRequest } from './call.js';
import { METHODS_BY_LOWER_CASE } from './methods.js';
import { asText, readParameters } from './parameters.js';
import { TelegramBot } from './telegram-bot.js';

export class TelegramPlatform implements Api {
  readonly tooLarge = failure(413);
  readonly #runtime: Runtime;
  readonly #directory: BotDirectory;
  readonly #botsByToken = new Map<string, TelegramBotState>();

  constructor(runtime: Runtime, directory: BotDirectory) {
    this.#runtime = runtime;
    this.#directory = directory;
  }

  addBot(options: TelegramBotOptions = {}): TelegramBot {
    const state = new TelegramBotState(this.#runtime, options);
    if (this.#botsByToken.has(state.token)) throw new Error('Another Telegram bot already has this token');
    const bot = new TelegramBot(options.name ?? this.#directory.defaultName('telegram'), state);
    this.#directory.add(bot);
    this.#botsByToken.set(state.token, state);
    bot.webhook = options.webhook;
    return bot;
  }

  async handle(request: ApiRequest): Promise<ApiOutcome> {
    const [, file, id, secret, name] =
      /^(\/file)?\/bot(\d+)(?::|%3A)([^/]+)\/(.*)$/i.exec(request.path) ?? [];
    if (name === undefined) return failure(404);
    const bot = this.#botsByToken.get(`${id}:${secret}`);
    if (!bot) return failure(401);

    const body = readParameters(request);
    const chat = asText(body?.chat_id);
    const noted = (outcome: ApiOutcome): ApiOutcome =>
      typeof outcome === 'string'
        ? outcome
        : bot.gate.record.note(outcome, request.arrivedAtMs, chat || undefined);
    if (bot.gate.tokenRevoked) return noted(failure(401));
    if (file) return noted(bot.files.serve(name, request.arrivedAtMs));
    const method = METHODS_BY_LOWER_CASE.get(name.toLowerCase());
    if (!method) return noted(failure(404));
    if (!body) return noted(badRequest("can't parse JSON object"));
    try {
      return noted(await method.run({ bot, name: method.name, chat, body, request }));
    } catch (error) {
      if (error instanceof BadRequest) return noted(badRequest(error.message));
      throw error;
    }
  }
}
