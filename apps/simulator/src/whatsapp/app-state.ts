import { randomBytes, randomInt } from 'node:crypto';
import { givenUp } from '../core/deliveries.js';
import type { LimitOptions } from '../core/limit-options.js';
import type { Runtime } from '../core/runtime.js';
import { SendGate } from '../core/send-gate.js';
import type { WebhookAnswer } from '../core/types.js';
import { faultWording } from './answers.js';
import { Conversations } from './conversations.js';
import { WhatsAppLimiter, type WhatsAppLimits } from './limits.js';
import { Media } from './media.js';
import type { WhatsAppNotification } from './notifications.js';
import { Templates } from './templates.js';
import { WebhookDelivery, type DeliveryOptions } from './webhook-delivery.js';

export const WHATSAPP_ROOT = '/whatsapp';

const DEFAULT_STANDING = {
  throughput: 'STANDARD',
  qualityRating: 'GREEN',
  messagingLimit: 'TIER_250',
  verifiedName: 'Simulated business',
};

export type NumberStanding = typeof DEFAULT_STANDING;

/** What becomes of a free-form message outside the 24-hour window: it passes, gets a 400, or gets a 200 and fails. */
export type WindowRule = 'off' | 'refuse' | 'fail';

export interface WhatsAppNumber {
  phoneNumberId: string;
  businessAccountId: string;
  accessToken: string;
  displayPhoneNumber: string;
}

export interface WhatsAppAppOptions extends DeliveryOptions {
  name?: string;
  appSecret?: string;
  verifyToken?: string;
  /** One generated number unless given. */
  numbers?: readonly Partial<WhatsAppNumber>[];
  limits?: LimitOptions<WhatsAppLimits>;
  /** Whether each send is followed by `sent` and `delivered` webhooks. On unless given. */
  statuses?: boolean;
  /** Off unless given. */
  window?: WindowRule;
  mediaUrlLifetimeMs?: number;
}

/** What Meta knows about one app. Its users and its API calls both work on this. */
export class WhatsAppAppState {
  statuses: boolean;
  window: WindowRule;
  readonly runtime: Runtime;
  readonly appId = String(randomInt(1e14, 2e14));
  readonly appSecret: string;
  readonly verifyToken: string;
  readonly numbers: readonly [WhatsAppNumber, ...WhatsAppNumber[]];
  readonly gate: SendGate;
  readonly limiter: WhatsAppLimiter;
  readonly delivery: WebhookDelivery;
  readonly media: Media;
  readonly conversations = new Conversations();
  readonly unsubscribedAccounts = new Set<string>();
  readonly #standings = new Map<WhatsAppNumber, NumberStanding>();
  readonly #templatesByAccount = new Map<string, Templates>();

  constructor(runtime: Runtime, options: WhatsAppAppOptions) {
    const [first, ...others] = (options.numbers ?? [{}]).map(completeNumber);
    if (!first) throw new RangeError('A WhatsApp app needs at least one number');
    this.numbers = [first, ...others];
    this.appSecret = options.appSecret ?? randomBytes(16).toString('hex');
    this.verifyToken = options.verifyToken ?? randomBytes(16).toString('hex');
    this.statuses = options.statuses ?? true;
    this.gate = new SendGate(runtime, faultWording);
    this.limiter = new WhatsAppLimiter(options.limits);
    this.delivery = new WebhookDelivery(runtime, this.appSecret, options);
    this.runtime = runtime;
    this.window = options.window ?? 'off';
    this.media = new Media(runtime.now, options.mediaUrlLifetimeMs);
  }

  get apiRoot(): string {
    return this.runtime.origin + WHATSAPP_ROOT;
  }

  standingOf(number: WhatsAppNumber): NumberStanding {
    return this.#standings.get(number) ?? DEFAULT_STANDING;
  }

  changeStanding(number: WhatsAppNumber, changes: Partial<NumberStanding>): void {
    this.#standings.set(number, { ...this.standingOf(number), ...changes });
  }

  templatesOf(account: string): Templates {
    const templates = this.#templatesByAccount.get(account) ?? new Templates();
    this.#templatesByAccount.set(account, templates);
    return templates;
  }

  /** An account that the app is not subscribed to sends it nothing. */
  async notify(notification: WhatsAppNotification): Promise<WebhookAnswer> {
    const entry = notification.entry.filter(({ id }) => !this.unsubscribedAccounts.has(id));
    if (entry.length < notification.entry.length && entry.length === 0)
      return givenUp('The app is not subscribed to the account');
    return this.delivery.deliver({ ...notification, entry });
  }
}

function completeNumber(given: Partial<WhatsAppNumber>): WhatsAppNumber {
  return {
    phoneNumberId: given.phoneNumberId ?? String(randomInt(1e14, 2e14)),
    businessAccountId: given.businessAccountId ?? String(randomInt(1e14, 2e14)),
    accessToken: given.accessToken ?? `EAA${randomBytes(32).toString('hex')}`,
    displayPhoneNumber: given.displayPhoneNumber ?? `1555${randomInt(1e6, 1e7)}`,
  };
}
