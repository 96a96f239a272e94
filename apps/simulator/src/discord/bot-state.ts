import { randomBytes } from 'node:crypto';
import { ChatMessages } from '../core/chat-messages.js';
import type { LimitOptions } from '../core/limit-options.js';
import { RecentMap } from '../core/recent-map.js';
import type { Runtime } from '../core/runtime.js';
import { SendGate } from '../core/send-gate.js';
import type { JsonObject } from '../http/exchange.js';
import type { WebhookUrl } from '../http/webhook-client.js';
import { faultWording } from './answers.js';
import { Cdn } from './cdn.js';
import { PRIVILEGED_INTENTS } from './gateway/protocol.js';
import { Sessions, type GatewaySettings } from './gateway/sessions.js';
import type { DiscordMessage } from './gateway/user-message.js';
import { DiscordLimiter, type DiscordLimits } from './limits.js';
import { Places } from './places.js';
import { SigningKey } from './signing-key.js';
import { nextSnowflake } from './snowflake.js';

/** View the channel, send messages and read the history. */
const DEFAULT_PERMISSIONS = String(2 ** 10 + 2 ** 11 + 2 ** 16);

export interface DiscordBotOptions {
  name?: string;
  applicationId?: string;
  token?: string;
  /** The 32-byte Ed25519 seed in hex, for a public key that survives a restart. */
  privateKey?: string;
  /** Without one, interactions go through the Gateway. */
  webhookUrl?: WebhookUrl;
  /** Where webhook events go: `webhookUrl` unless given. */
  eventsUrl?: WebhookUrl;
  /** One retry for each. */
  eventRetryDelaysMs?: readonly number[];
  gateway?: Partial<GatewaySettings>;
  /** The bit set that the bot is said to have in every guild. */
  permissions?: string;
  limits?: LimitOptions<DiscordLimits>;
  /** Interactions in flight: 256 unless given. */
  maxConnections?: number;
  /** Shortens the 3 s that the first answer may take. */
  answerDeadlineMs?: number;
  /** Shortens the 15 minutes that an interaction's token lasts. */
  tokenLifetimeMs?: number;
  /** Shortens the 24 hours that an attachment's URL lasts. */
  mediaUrlLifetimeMs?: number;
}

export interface Original {
  id: string;
  loading: boolean;
}

export interface OpenInteraction {
  readonly chat: string;
  readonly id: unknown;
  readonly type: unknown;
  /** The message whose component was used. */
  readonly message: unknown;
  readonly expiresAtMs: number;
  /** Set while the first answer is awaited. */
  onCallback?: () => void;
  callback?: JsonObject;
  /** The message that `@original` names. There is none until the interaction is acknowledged. */
  original?: Original;
}

/** What Discord knows about one application. Its users and its API calls both work on this. */
export class DiscordBotState {
  webhookUrl: WebhookUrl | undefined;
  deduplicatedCount = 0;
  commandPutCount = 0;
  readonly runtime: Runtime;
  readonly user: JsonObject & { id: string };
  readonly permissions: string;
  readonly sessions: Sessions;
  readonly cdn: Cdn;
  readonly places = new Places();
  readonly commands = new RecentMap<JsonObject[]>();
  readonly messages = new ChatMessages<DiscordMessage>((message) => [message.channel_id, message.id]);
  readonly applicationId: string;
  readonly token: string;
  readonly key: SigningKey;
  readonly gate: SendGate;
  readonly limiter: DiscordLimiter;
  readonly interactionsByToken = new RecentMap<OpenInteraction>();
  readonly messagesByNonce = new RecentMap<{ message: JsonObject; arrivedAtMs: number }>();

  constructor(runtime: Runtime, options: DiscordBotOptions) {
    this.applicationId = options.applicationId ?? nextSnowflake();
    // Libraries read the bot's id from the token's first part.
    const tokenParts = [Buffer.from(this.applicationId), randomBytes(4), randomBytes(28)];
    this.token = options.token ?? tokenParts.map((part) => part.toString('base64url')).join('.');
    this.key = new SigningKey(options.privateKey);
    this.webhookUrl = options.webhookUrl;
    this.gate = new SendGate(runtime, faultWording);
    this.limiter = new DiscordLimiter(options.limits);
    this.runtime = runtime;
    this.user = {
      id: this.applicationId,
      username: 'simulated_bot',
      discriminator: '0',
      avatar: null,
      bot: true,
    };
    this.permissions = options.permissions ?? DEFAULT_PERMISSIONS;
    this.sessions = new Sessions(this.applicationId, runtime.now, options.gateway);
    this.cdn = new Cdn(runtime, options.mediaUrlLifetimeMs);
  }

  get gatewayUrl(): string {
    return `${this.runtime.origin.replace('http', 'ws')}/discord/gateway/${this.applicationId}`;
  }

  get applicationFlags(): number {
    return this.sessions.settings.privilegedIntents.reduce(
      (flags, name) => flags | PRIVILEGED_INTENTS[name].flag,
      0,
    );
  }

  messageObject(id: string, chat: string, body: JsonObject): DiscordMessage {
    return {
      id,
      type: 0,
      channel_id: chat,
      author: this.user,
      content: body.content ?? '',
      components: body.components ?? [],
      embeds: body.embeds ?? [],
      flags: body.flags ?? 0,
      nonce: body.nonce,
      timestamp: new Date().toISOString(),
      edited_timestamp: null,
      attachments: [],
      mentions: [],
      mention_roles: [],
      mention_everyone: false,
      pinned: false,
      tts: false,
    };
  }
}
