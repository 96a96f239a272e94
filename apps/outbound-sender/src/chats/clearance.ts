import { Injectable } from '@nestjs/common';
import { adapterFor } from '#channels';
import {
  type Bot,
  type Cause,
  chatLaneOf,
  check,
  formatProblems,
  type OutboundMessage,
  type Reply,
  showsMessage,
  templateUseSchema,
  type WhatsAppBot,
} from '#contracts';
import { AccountFacts } from '../accounts/account-facts.js';
import type { SendAttempt } from '../sending/send-attempt.js';
import { ChatFacts, type Facts } from './chat-facts.js';

/** A send through the API can overtake word of the user's message that prompted it, by about this much. */
const NOTE_DELAY_MS = 1000;

const WINDOW_CLOSED: Cause = {
  reason: 'window_closed',
  detail: 'the user has not written to this number in the last 24 hours, so WhatsApp takes only a template',
};

export type Hindrance = { refusal: Cause } | { waitMs: number };

/** One in a `native` payload is checked like any other: it may be another tenant's. */
function templateIn({ template, native }: Reply = {}): unknown {
  return template ?? native?.whatsapp?.template;
}

/** A user who is being answered at once is within reach, unless the platform keeps a window. */
export function needsClearance({ message, progress }: SendAttempt): boolean {
  const { content, event_id, scheduled_for, channel } = message;
  return (
    progress.sent.length === 0 &&
    (event_id === undefined || scheduled_for !== undefined || channel === 'whatsapp') &&
    content !== undefined &&
    showsMessage(content)
  );
}

/** Spares the platform a message that is known not to get through, or steers it to where it will. */
@Injectable()
export class Clearance {
  constructor(
    private readonly facts: ChatFacts,
    private readonly accounts: AccountFacts,
  ) {}

  /** It may redirect the attempt, or make it fall back on the tenant's template. */
  async check(attempt: SendAttempt, bot: Bot): Promise<Hindrance | undefined> {
    const facts = await this.follow(attempt);
    const { message, job } = attempt;
    // Whoever replays a message has seen why it was stopped. A broadcast replays by itself, after a pause.
    const bar = job.parcel.replay === 0 || message.broadcast_id !== undefined ? facts.barred : undefined;
    const isShut = bot.channel === 'whatsapp' && !(await this.isOpen(message, bot, facts));
    if ((bar || isShut) && message.event_id === undefined && job.ageMs < NOTE_DELAY_MS)
      return { waitMs: NOTE_DELAY_MS - job.ageMs };

    if (bar) {
      const detail = `the chat has been out of reach since ${new Date(bar.atMs).toISOString()}, so it was not tried`;
      return { refusal: { reason: bar.value, detail } };
    }
    if (isShut && !attempt.fallBack()) return { refusal: WINDOW_CLOSED };
    const refusal =
      bot.channel === 'whatsapp' ? await this.vetTemplate(attempt.message, bot, facts) : undefined;
    return refusal && { refusal };
  }

  /** An old phone number that has written since belongs to someone new. */
  private async follow(attempt: SendAttempt): Promise<Facts> {
    const facts = await this.facts.of(chatLaneOf(attempt.message));
    const { moved, heard } = facts;
    if (!moved || (heard && heard.atMs > moved.atMs) || !attempt.moveTo(moved.value)) return facts;
    return this.follow(attempt);
  }

  /** Under the spelling that the platform gave for the chat, or else one that it is known to use. */
  private async factsOfTwin(message: OutboundMessage, { same_as }: Facts): Promise<Facts> {
    const chat_id = same_as?.value ?? adapterFor(message.channel).otherSpellingOf?.(message.to.chat_id);
    return chat_id === undefined
      ? {}
      : this.facts.of(chatLaneOf({ ...message, to: { ...message.to, chat_id } }));
  }

  private async isOpen(message: OutboundMessage, bot: WhatsAppBot, facts: Facts): Promise<boolean> {
    if (facts.heard || bot.window === 'ignore' || templateIn(message.content) !== undefined) return true;
    return (await this.factsOfTwin(message, facts)).heard !== undefined;
  }

  private async vetTemplate(
    message: OutboundMessage,
    bot: WhatsAppBot,
    facts: Facts,
  ): Promise<Cause | undefined> {
    const given = templateIn(message.content);
    if (given === undefined) return undefined;
    const template = check(templateUseSchema, given);
    if (!template.ok) return { reason: 'invalid_template', detail: formatProblems(template.problems) };
    const { refusal, category } = await this.accounts.vetTemplate(
      bot,
      message.to.account_id ?? '',
      template.value,
    );
    if (refusal || category !== 'MARKETING') return refusal;

    const twin = await this.factsOfTwin(message, facts);
    const bar = facts.marketing_barred ?? twin.marketing_barred ?? facts.marketing_rested;
    return (
      bar && {
        reason: bar.value,
        detail: `the user has taken no marketing since ${new Date(bar.atMs).toISOString()}`,
      }
    );
  }
}
