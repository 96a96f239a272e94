import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import type { z } from 'zod';
import { handOver } from '#broker';
import { adapterFor, isPrivate } from '#channels';
import {
  type BotEvent,
  check,
  type DeadLetter,
  deadlineOf,
  eventSchema,
  isRecord,
  jsonBytes,
  LIMITS,
  type OutboundMessage,
  outboundMessageSchema,
  shipEvent,
  type Shipment,
  shipMessage,
} from '#contracts';
import { shipmentsOf } from '#ingest';
import { Refusal } from '#service';
import { type Span, SpanKind, startSpan } from '#telemetry';
import { LiveConfig } from '#tenancy';

/** An edit may change what a payload says, but not whose it is or which one it is. */
const FIXED_KEYS = ['id', 'tenant_id', 'bot_id', 'channel', 'conversation_id', 'chat'];

function parsePayload<Body>(schema: z.ZodType<Body>, letter: DeadLetter, payload: unknown): Body {
  const body = check(schema, payload);
  if (!body.ok)
    throw Refusal.invalid(
      body.problems.map(({ path, message }) => ({ path: ['payload', ...path], message })),
    );

  const [original, edited] = [letter.payload, body.value];
  const changed =
    isRecord(original) &&
    isRecord(edited) &&
    FIXED_KEYS.find(
      (key) => (key in original || key === 'chat') && !isDeepStrictEqual(original[key], edited[key]),
    );
  if (changed) throw Refusal.invalid([{ path: ['payload', changed], message: 'cannot be changed' }]);
  if (jsonBytes(edited) > LIMITS.eventBytes)
    throw new Refusal('too_large', `the payload is over ${LIMITS.eventBytes} bytes`);
  return body.value;
}

/** Routes and handlers read `gathered`, so an edit of the joined words must show there: all in the first message. */
function spreadingEdit(event: BotEvent, original: unknown): BotEvent {
  const { text, command, button, form, gathered: [first, ...others] = [] } = event;
  if (!first) return event;
  const { data: was } = eventSchema.safeParse(original);
  if (isDeepStrictEqual(was, event) || !isDeepStrictEqual(was?.gathered, event.gathered)) return event;
  const words = { command, button, form };
  const gathered =
    text === was?.text
      ? [{ ...first, ...words }, ...others]
      : [{ ...first, ...words, text }, ...others.map((other) => ({ ...other, text: undefined }))];
  return { ...event, gathered };
}

function eventToReplay(letter: DeadLetter, payload: unknown): BotEvent {
  const event = spreadingEdit(parsePayload(eventSchema, letter, payload), letter.payload);
  if (Date.now() < (deadlineOf(event)?.handleByMs ?? Infinity)) return event;
  const remedy = 'to have it handled all the same, remove "deadline_at" from its payload';
  throw new Refusal('conflict', `it could be answered only until ${event.deadline_at}; ${remedy}`);
}

function answeredPrivately({ payload }: DeadLetter): boolean {
  const { data } = outboundMessageSchema.safeParse(payload);
  return data?.to.interaction !== undefined && isPrivate(data);
}

function messageToReplay(letter: DeadLetter, payload: unknown): OutboundMessage {
  const message = parsePayload(outboundMessageSchema, letter, payload);
  const { to, content, channel } = message;
  // The schedule takes a message that has been in a lane for a repeat, and would drop it.
  if (message.send_at !== undefined && isRecord(letter.payload) && !('send_at' in letter.payload))
    throw Refusal.invalid([
      { path: ['payload', 'send_at'], message: 'cannot be added; send it as a new message' },
    ]);
  const hasExpired =
    letter.reason === 'interaction_expired' || adapterFor(channel).hasExpired?.(to, Date.now());
  if (content && to.interaction && hasExpired) {
    const remedy = 'to send it to the channel instead, remove "to.interaction" from its payload';
    throw new Refusal('conflict', `its interaction has expired; ${remedy}`);
  }
  const goesPublic = content !== undefined && !to.interaction && answeredPrivately(letter);
  if (goesPublic && content.ephemeral !== false) {
    const remedy = 'to show it to the whole channel, set "content.ephemeral" to false';
    throw new Refusal('conflict', `it was for its user alone; ${remedy}`);
  }
  // The channel has seen no part of a private reply.
  const parts_sent = goesPublic ? undefined : message.parts_sent;
  // The payload may have been edited, so the sender finds out for itself whose channel this is.
  return { ...message, parts_sent, to: { ...to, guild_id: undefined } };
}

/** Turns a dead letter back into work, at the tail of its lane. */
@Injectable()
export class Replays {
  constructor(private readonly config: LiveConfig) {}

  /** Refuses a payload that would only die again. */
  async shipmentsOf(letter: DeadLetter, payload: unknown = letter.payload): Promise<Shipment[]> {
    const span = startSpan(
      { service: 'dlq-inspector', tenantId: letter.tenant_id, parent: letter.traceparent },
      { name: 'replay dead letter', kind: SpanKind.INTERNAL, attributes: { reason: letter.reason } },
    );
    try {
      const shipments = await this.rebuild(letter, payload, span);
      for (const shipment of shipments) handOver(span, 'create', shipment).end();
      span.end();
      return shipments;
    } catch (error) {
      span.end(error instanceof Refusal ? error.kind : 'unavailable');
      throw error;
    }
  }

  private async rebuild(letter: DeadLetter, payload: unknown, span: Span): Promise<Shipment[]> {
    const passage = { replay: letter.replay + 1 };
    if (letter.stage === 'router') return [shipEvent(eventToReplay(letter, payload), passage)];
    if (letter.stage === 'outbound-sender') return [shipMessage(messageToReplay(letter, payload), passage)];
    if (letter.stage !== 'ingest') throw new Refusal('conflict', 'nothing says where this payload belongs');

    if (!isRecord(payload))
      throw Refusal.invalid([{ path: ['payload'], message: "must be a webhook's body" }]);
    const bot = await this.config.find(() => this.config.bot(letter.bot_id ?? ''));
    if (!bot) throw new Refusal('conflict', `the bot ${letter.bot_id} no longer exists`);
    const reception = adapterFor(bot.channel).receive(bot, payload, Date.now());
    if (reception.strays[0])
      throw new Refusal('conflict', `it still reaches no tenant: ${reception.strays[0].detail}`);
    return shipmentsOf(bot, reception, () => span);
  }
}
