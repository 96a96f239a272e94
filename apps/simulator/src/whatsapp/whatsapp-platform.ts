import type { BotDirectory } from '../core/bot-directory.js';
import type { Runtime } from '../core/runtime.js';
import { allDistinct } from '../core/text.js';
import type { Api, ApiOutcome, ApiRequest } from '../http/exchange.js';
import { failure, unsupportedRequest } from './answers.js';
import { WhatsAppAppState, type WhatsAppAppOptions, type WhatsAppNumber } from './app-state.js';
import { sendMessage } from './send-message.js';
import { WhatsAppApp } from './whatsapp-app.js';

export class WhatsAppPlatform implements Api {
  readonly tooLarge = failure(413, 1, 'The request is too large');
  readonly #runtime: Runtime;
  readonly #directory: BotDirectory;
  readonly #numbersById = new Map<string, { app: WhatsAppAppState; number: WhatsAppNumber }>();

  constructor(runtime: Runtime, directory: BotDirectory) {
    this.#runtime = runtime;
    this.#directory = directory;
  }

  addApp(options: WhatsAppAppOptions = {}): WhatsAppApp {
    const state = new WhatsAppAppState(this.#runtime, options);
    const ids = state.numbers.map(({ phoneNumberId }) => phoneNumberId);
    if (!allDistinct(ids) || ids.some((id) => this.#numbersById.has(id))) {
      throw new Error(`One of the phone number ids ${ids.join(', ')} is already in use`);
    }
    const app = new WhatsAppApp(
      options.name ?? this.#directory.defaultName('whatsapp'),
      state,
      this.#runtime.now,
    );
    this.#directory.add(app);
    for (const number of state.numbers) this.#numbersById.set(number.phoneNumberId, { app: state, number });
    return app;
  }

  handle(request: ApiRequest): ApiOutcome {
    const [, id = '', edge] = /^\/v\d+\.\d+\/([^/]+)(\/.*)?$/.exec(request.path) ?? [];
    const found = this.#numbersById.get(id);
    if (!found) return unsupportedRequest(request.method);
    if (request.method === 'POST' && edge === '/messages')
      return sendMessage(found.app, found.number, request);
    return found.app.gate.record.note(unsupportedRequest(request.method), request.arrivedAtMs);
  }
}
