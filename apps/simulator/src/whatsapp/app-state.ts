import { randomBytes, randomInt } from 'node:crypto';
import type { LimitOptions } from '../core/limit-options.js';
import type { Runtime } from '../core/runtime.js';
import { SendGate } from '../core/send-gate.js';
import { faultWording } from './answers.js';
import { WhatsAppLimiter, type WhatsAppLimits } from './limits.js';
import { WebhookDelivery, type DeliveryOptions } from './webhook-delivery.js';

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
}

/** What Meta knows about one app. Its users and its API calls both work on this. */
export class WhatsAppAppState {
  statuses: boolean;
  readonly appSecret: string;
  readonly verifyToken: string;
  readonly numbers: readonly [WhatsAppNumber, ...WhatsAppNumber[]];
  readonly gate: SendGate;
  readonly limiter: WhatsAppLimiter;
  readonly delivery: WebhookDelivery;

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
