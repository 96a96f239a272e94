import type { BotDirectory } from '../core/bot-directory.js';
import type { Runtime } from '../core/runtime.js';
import type { Api, ApiOutcome, ApiRequest, JsonObject } from '../http/exchange.js';
import { badRequest, failure, success } from './answers.js';
import { TelegramBotState, type TelegramBotOptions } from './bot-state.js';
import { answerCallbackQuery, sendMessage } from './message-methods.js';
import { asText, readParameters } from './parameters.js';
import { TelegramBot } from './telegram-bot.js';
import { deleteWebhook, getUpdates, getWebhookInfo, setWebhook } from './update-methods.js';

type Method = (
  bot: TelegramBotState,
  body: JsonObject,
  request: ApiRequest,
) => ApiOutcome | Promise<ApiOutcome>;

/** In lower case, because Telegram ignores the case of a method's name. */
const METHODS = new Map<string, Method>([
  [
    'getme',
    (bot) => success({ ...bot.user, can_join_groups: true, can_read_all_group_messages: !bot.privacyMode }),
  ],
  [
    'getfile',
    (bot, body, { arrivedAtMs }) =>
      bot.gate.pass({ action: 'getFile', arrivedAtMs }, () =>
        bot.files.describe(asText(body.file_id), arrivedAtMs),
      ),
  ],
  ['setwebhook', setWebhook],
  ['deletewebhook', deleteWebhook],
  ['getwebhookinfo', getWebhookInfo],
  ['getupdates', getUpdates],
  ['sendmessage', sendMessage],
  ['answercallbackquery', answerCallbackQuery],
]);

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

  handle(request: ApiRequest): ApiOutcome | Promise<ApiOutcome> {
    const [, file, id, secret, name] =
      /^(\/file)?\/bot(\d+)(?::|%3A)([^/]+)\/(.*)$/i.exec(request.path) ?? [];
    if (name === undefined) return failure(404);
    const bot = this.#botsByToken.get(`${id}:${secret}`);
    if (!bot) return failure(401);

    const { gate } = bot;
    const body = readParameters(request);
    if (gate.tokenRevoked) {
      return gate.record.note(failure(401), request.arrivedAtMs, asText(body?.chat_id) || undefined);
    }
    if (file) return bot.files.serve(name, request.arrivedAtMs);
    const method = METHODS.get(name.toLowerCase());
    if (!method) return gate.record.note(failure(404), request.arrivedAtMs);
    if (!body) return gate.record.note(badRequest("can't parse JSON object"), request.arrivedAtMs);
    return method(bot, body, request);
  }
}
