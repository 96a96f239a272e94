import { Injectable } from '@nestjs/common';
import { webhookOf } from '#channels';
import {
  deriveId,
  type DropInAction,
  dropInFaultOf,
  isUrgent,
  partsOf,
  sharesItsChat,
  shipNote,
  type TelegramBot,
  UPDATE_LIMITS,
  updateLogOf,
  type WhatsAppBot,
} from '#contracts';
import { Database } from '#database';
import { ChatOrder, setbackOfWebhook } from '#lanes';
import { LiveConfig } from '#tenancy';
import type { Action, ActionContext, ActionResult, Answered } from '../actions/action.js';
import { OutsideCalls } from '../actions/http/outside-calls.js';
import { permanent } from '../actions/permanent.js';
import { labelOf } from '../routing/label.js';
import { SCHEMA } from '../schema.js';

const HANDED_OVER: Answered = { answer: {}, isHandedOver: true };

/** It leaves for the sender in the commit that ends the event, in a lane that its whole chat shares. */
function appendToLog(bot: TelegramBot, { event: whole, route, replay }: ActionContext): ActionResult {
  const log = updateLogOf(bot);
  const shipments = partsOf(whole).map((event) => {
    const { id, tenant_id, bot_id, account_id, chat, conversation_id } = event;
    const place = chat ? [account_id, chat.id] : [conversation_id];
    const lane = deriveId('updates', log, ...(isUrgent(event) ? [id] : place));
    const note = {
      version: 1,
      id,
      tenant_id,
      bot_id,
      note: 'update',
      log,
      retry: route.retry,
      event,
    } as const;
    return shipNote(note, lane, { replay });
  });
  return { ...HANDED_OVER, shipments };
}

/**
 * Gives the event to a bot that was written for the platform: through its update log, or at its URL. What an earlier
 * route gathered goes as the updates that it was.
 */
@Injectable()
export class DropInBotAction implements Action<'drop_in'> {
  readonly key = 'drop_in';
  readonly defaultConcurrency = 64;
  private readonly chatOrder: ChatOrder;

  constructor(
    private readonly calls: OutsideCalls,
    private readonly config: LiveConfig,
    database: Database,
  ) {
    this.chatOrder = new ChatOrder(database, SCHEMA);
  }

  async run(action: DropInAction, context: ActionContext): Promise<ActionResult> {
    const { event } = context;
    const fault = dropInFaultOf(action, event.channel);
    if (fault)
      return permanent(
        'drop_in_unsupported',
        `"drop_in" ${fault}. Give each channel a route, with "when.channel"`,
      );
    // A bot that has just moved over has updates waiting, which can outrun the news of it.
    const bot = await this.config.findBotFor(event.tenant_id, event.bot_id);
    if (bot?.channel === event.channel) {
      if (bot.channel === 'telegram') return (await this.waitForChat(context)) ?? appendToLog(bot, context);
      if (bot.channel === 'whatsapp' && action.url) return this.forward(bot, action.url, context);
    }
    return permanent(
      'unknown_bot',
      `${event.tenant_id} no longer has the ${event.channel} bot ${event.bot_id}`,
    );
  }

  /** A group's members have a lane each, and Telegram gives a bot their updates in one order. */
  private async waitForChat({ event, tenant, replay }: ActionContext): Promise<ActionResult | undefined> {
    if (!sharesItsChat(event) || isUrgent(event)) return undefined;
    const gates = tenant.routes.flatMap((route, index) =>
      route.drop_in ? labelOf(route, index, tenant) : [],
    );
    const waitMs = await this.chatOrder.waitMsOf({ id: event.id, replay }, gates);
    return waitMs > 0 ? { waitMs } : undefined;
  }

  private async forward(bot: WhatsAppBot, url: string, context: ActionContext): Promise<ActionResult> {
    for (const { envelope, raw } of partsOf(context.event)) {
      if (!envelope) return permanent('invalid_payload', 'the event has no "envelope" to forward it in');
      const request = { url, ...webhookOf(bot, envelope, raw), timeoutMs: UPDATE_LIMITS.webhookTimeoutMs };
      const result = await this.calls.send('webhook', { method: 'POST', ...request }, context);
      if (result.kind !== 'answered' || result.status >= 300)
        return { setback: setbackOfWebhook(result, Date.now()) };
    }
    return HANDED_OVER;
  }
}
