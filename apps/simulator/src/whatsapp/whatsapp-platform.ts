import type { BotDirectory } from '../core/bot-directory.js';
import type { Runtime } from '../core/runtime.js';
import { allDistinct } from '../core/text.js';
import type { Api, ApiOutcome, ApiRequest } from '../http/exchange.js';
import { Routes } from '../http/routes.js';
import { describeNumber, listNumbers, listSubscribedApps, subscribe } from './account-routes.js';
import { failure, invalidToken, unsupportedRequest } from './answers.js';
import { WhatsAppAppState, type WhatsAppAppOptions, type WhatsAppNumber } from './app-state.js';
import { action, read, readParams, type Handler } from './call.js';
import { describeMedia, downloadMedia, uploadMedia } from './media.js';
import { addresseeOf, sendMessage } from './send-message.js';
import { createTemplate, deleteTemplate, listTemplates } from './template-routes.js';
import { WhatsAppApp } from './whatsapp-app.js';

const NUMBER_ROUTES = new Routes<Handler>({
  'POST /:version/:id/messages': sendMessage,
  'POST /:version/:id/media': action('upload', uploadMedia),
  'GET /:version/:id': read('getNumber', describeNumber),
});

const ACCOUNT_ROUTES = new Routes<Handler>({
  'GET /:version/:id/message_templates': read('listTemplates', listTemplates),
  'POST /:version/:id/message_templates': action('createTemplate', createTemplate),
  'DELETE /:version/:id/message_templates': action('deleteTemplate', deleteTemplate),
  'GET /:version/:id/subscribed_apps': read('listSubscribedApps', listSubscribedApps),
  'POST /:version/:id/subscribed_apps': action('subscribe', subscribe),
  'GET /:version/:id/phone_numbers': read('listNumbers', listNumbers),
});

const MEDIA_ROUTES = new Routes<Handler>({
  'GET /attachments/:id': read('download', downloadMedia),
  'GET /:version/:id': read('getMedia', describeMedia),
});

interface Owner {
  app: WhatsAppAppState;
  number: WhatsAppNumber;
}

export class WhatsAppPlatform implements Api {
  readonly tooLarge = failure(413, 1, 'The request is too large');
  readonly #runtime: Runtime;
  readonly #directory: BotDirectory;
  readonly #numbersById = new Map<string, Owner>();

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
    const app = new WhatsAppApp(options.name ?? this.#directory.defaultName('whatsapp'), state);
    this.#directory.add(app);
    for (const number of state.numbers) this.#numbersById.set(number.phoneNumberId, { app: state, number });
    return app;
  }

  handle(request: ApiRequest): ApiOutcome {
    const { method, path, headers, arrivedAtMs } = request;
    const id = /^\/(?:v\d+\.\d+|attachments)\/([^/]+)/.exec(path)?.[1] ?? '';
    const { owners, routes } = this.#lookUp(id);
    const caller = owners.find(({ number }) => headers.authorization === `Bearer ${number.accessToken}`);
    const app = (caller ?? owners[0])?.app;
    if (!app) return unsupportedRequest(method);

    const params = readParams(request);
    const handler = routes.find(method, path)?.handler;
    let outcome: ApiOutcome;
    if (!handler) outcome = unsupportedRequest(method);
    else if (!caller || app.gate.tokenRevoked) outcome = invalidToken();
    else outcome = handler({ ...caller, id, request, params });
    return typeof outcome === 'string'
      ? outcome
      : app.gate.record.note(outcome, arrivedAtMs, addresseeOf(params));
  }

  /** An id is a number's, a business account's or a file's. Its owners are the numbers whose tokens reach it. */
  #lookUp(id: string): { owners: Owner[]; routes: Routes<Handler> } {
    const owner = this.#numbersById.get(id);
    if (owner) return { owners: [owner], routes: NUMBER_ROUTES };
    const all = [...this.#numbersById.values()];
    const owners = all.filter(({ number }) => number.businessAccountId === id);
    if (owners.length > 0) return { owners, routes: ACCOUNT_ROUTES };
    return { owners: all.filter(({ app }) => app.media.get(id)), routes: MEDIA_ROUTES };
  }
}
