import { Injectable } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { adapterFor, type Reception, type WebhookResponse } from '#channels';
import { UnavailableError, within } from '#concurrency';
import { type Bot, type BotOf, type Channel, parseJson } from '#contracts';
import { ReadingTime, Refusal, valueOrRefuse } from '#service';
import { Counter, Durations } from '#telemetry';
import { LiveConfig } from '#tenancy';
import { Receiver } from './receiver.js';

/** Discord gives up after 3 s, network included. */
const ANSWER_WITHIN_MS = 2500;
const LOOKUP_TIMEOUT_MS = 1500;
const READING_PATIENCE_MS = 1000;

const refused = new Counter('relevo_webhooks_refused_total', 'Webhooks that were not stored', [
  'channel',
  'reason',
]);
const duration = new Durations('relevo_webhook_duration_seconds', 'Time to store and answer a webhook', [
  'tenant_id',
  'channel',
]);

export type WebhookRequest = FastifyRequest<{ Params: { botId: string }; Body: Buffer | undefined }>;

function countRefusal(channel: Channel, error: unknown): void {
  refused.inc({ channel, reason: error instanceof Refusal ? error.kind : 'unavailable' });
}

/** Verify, translate, store, and only then answer: the same for every platform. */
@Injectable()
export class Webhooks {
  private readonly time = new ReadingTime(READING_PATIENCE_MS);

  constructor(
    private readonly config: LiveConfig,
    private readonly receiver: Receiver,
  ) {}

  async botOf<C extends Channel>(channel: C, botId: string): Promise<BotOf<C>> {
    const lookUp = (): BotOf<C> | undefined => {
      const bot = this.config.bot(botId);
      return bot?.channel === channel ? (bot as BotOf<C>) : undefined;
    };
    const bot = lookUp() ?? (await within(LOOKUP_TIMEOUT_MS, 'tenant-config', this.config.find(lookUp)));
    if (!bot) throw new Refusal('not_found', `no ${channel} bot has that id`);
    return bot;
  }

  async handle(channel: Channel, request: WebhookRequest, reply: FastifyReply): Promise<void> {
    const startedAtMs = performance.now();
    try {
      const bot = await this.botOf(channel, request.params.botId);
      const { status, headers = {}, body } = await this.respond(bot, request, startedAtMs + ANSWER_WITHIN_MS);
      void reply.status(status).headers(headers).send(body);
      duration.observeMs({ tenant_id: bot.tenant, channel }, performance.now() - startedAtMs);
    } catch (error) {
      countRefusal(channel, error);
      throw error;
    }
  }

  private async respond(bot: Bot, request: WebhookRequest, deadlineMs: number): Promise<WebhookResponse> {
    const { channel } = bot;
    const adapter = adapterFor(channel);
    const body = request.body ?? Buffer.alloc(0);
    if (!adapter.verify(bot, request.headers, body))
      throw new Refusal('unauthorized', 'the signature is not valid');

    const read = (): Reception => adapter.receive(bot, valueOrRefuse(parseJson(body.toString())), Date.now());
    // A bot's owner can sign any body.
    const reception = await this.time.onBody(bot.tenant, body, read);
    try {
      await within(Math.round(deadlineMs - performance.now()), 'storage', this.receiver.keep(bot, reception));
      return reception.acknowledgement;
    } catch (error) {
      if (!reception.apology || !(error instanceof UnavailableError || error instanceof Refusal)) throw error;
      countRefusal(channel, error);
      return reception.apology;
    }
  }
}
