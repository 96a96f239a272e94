import { Injectable } from '@nestjs/common';
import { adapterFor, type Rejection, type Report } from '#channels';
import {
  asksForStatus,
  type BotEvent,
  failureOf,
  forwardsStatuses,
  leavesDeadLetter,
  type OutboundMessage,
  type Parcel,
  shipEvent,
  type Shipment,
  type StatusNote,
} from '#contracts';
import { bury, Lanes, type UnderWay } from '#lanes';
import { Outbox } from '#outbox';
import { LiveConfig } from '#tenancy';
import { ChatFacts, type OwnedFact } from '../chats/chat-facts.js';
import { factsOfRejection, noticesOfRejection } from '../chats/lessons.js';
import { readNotes } from '../sending/send-notes.js';
import { receiptsOf } from './receipts.js';
import { type ReportedSetback, ReportedSetbacks } from './reported-setbacks.js';
import { advance, callKeyOf, partKeyOf, SENT, type Standing } from './standing.js';
import { StatusesRepository, type StatusRow } from './statuses.repository.js';

type Sent = Parcel<OutboundMessage>;

interface Part {
  sent: Sent;
  /** The request was refused or unanswered, so its job makes it again, whatever the status says. */
  isRetried?: boolean;
}

interface Reading {
  event: BotEvent;
  traceparent: string | undefined;
  report: Report;
  key: string;
  isWanted: boolean;
}

/** Meta may tell of one error both in its answer and in a status. */
function willRepeat(
  { is_held, progress }: UnderWay<OutboundMessage>,
  { platformMessageId }: Report,
): boolean {
  const { interrupted, sent } = readNotes(progress);
  return !is_held && !interrupted && !sent.flat().includes(platformMessageId);
}

/** Takes in what a platform reports after a send. All that it writes is safe to write again. */
@Injectable()
export class StatusIntake {
  constructor(
    private readonly config: LiveConfig,
    private readonly repository: StatusesRepository,
    private readonly facts: ChatFacts,
    private readonly lanes: Lanes,
    private readonly outbox: Outbox,
    private readonly setbacks: ReportedSetbacks,
  ) {}

  async accept(notes: Parcel<StatusNote>[]): Promise<void> {
    await this.setbacks.spread(notes.flatMap(({ body }) => setbacksOfAlarm(body.event)));
    const readings = await this.returnToSenders(notes.flatMap((note) => this.read(note) ?? []));
    if (readings.length === 0) return;
    const [standings, parts] = await Promise.all([
      this.repository.standingsOf(readings.map(({ key }) => key)),
      this.findParts(readings.filter(({ isWanted, report }) => isWanted || report.rejection)),
    ]);

    const rows = new Map<string, StatusRow>();
    const [shipments, facts, setbacks]: [Shipment[], OwnedFact[], ReportedSetback[]] = [[], [], []];
    readings.forEach(({ event, traceparent, report, key, isWanted }, index) => {
      const known = rows.get(key) ?? standings[index] ?? SENT;
      const standing = advance(known, report);
      const { messageId: message_id, platformMessageId: platform_id, rejection } = report;
      const { sent, isRetried } = parts.get(key) ?? {};
      // It leaves no row, which a later attempt would take for proof that it had arrived.
      const isMoot = isRetried && rejection && known === SENT;
      if (!isMoot) rows.set(key, { key, message_id, tenant_id: event.tenant_id, platform_id, ...standing });

      if (known.status === 'sent') setbacks.push(...setbacksOf(event, report, sent?.body));
      if (isWanted) shipments.push(shipEvent(withDelivery(event, standing, sent?.body), { traceparent }));
      if (!sent || isMoot || !rejection || standing.status !== 'failed') return;
      const { reason, detail } = rejection;
      const failure = { replay: sent.replay, status: 'failed', reason, detail, platform_message_ids: [] };
      const span = { traceId: event.trace_id, traceparent };
      shipments.push(...this.bury(sent, rejection), ...receiptsOf(sent.body, failure, span));
      facts.push(...factsOfRejection(sent.body, rejection, report.atMs));
    });

    await this.setbacks.spread(setbacks);
    await Promise.all([this.repository.save([...rows.values()]), this.facts.record(facts)]);
    if (shipments.length > 0) await this.outbox.add(shipments.map((shipment) => this.outbox.rowOf(shipment)));
  }

  private read({ body: { event }, traceparent }: Parcel<StatusNote>): Reading | undefined {
    const report = adapterFor(event.channel).readReport?.(event);
    if (!report) return undefined;
    const tenant = this.config.tenant(event.tenant_id);
    const isWanted =
      !tenant || asksForStatus(tenant, event.platform_type) || tenant.routes.some(forwardsStatuses);
    return { event, traceparent, report, key: partKeyOf(event, report.platformMessageId), isWanted };
  }

  /** A number may have changed hands since the send. Its status then goes on the sender's record, and to no route. */
  private async returnToSenders(readings: Reading[]): Promise<Reading[]> {
    const senders = await this.lanes.history.ownersOf(
      readings.flatMap(({ report }) => report.messageId ?? []),
    );
    const keyOfCall = ({ event, report }: Reading): string => callKeyOf(event, report.platformMessageId);
    const calls = await this.repository.sentParts(
      readings.filter(({ report }) => !senders.has(report.messageId ?? '')).map(keyOfCall),
    );
    return readings.map((reading) => {
      const { event: received } = reading;
      const call = calls.size > 0 ? calls.get(keyOfCall(reading))?.body : undefined;
      const report = call ? { ...reading.report, messageId: call.id } : reading.report;
      const sender = call ?? senders.get(report.messageId ?? '');
      // Another bot's owner could make a status up.
      if (sender?.bot_id !== received.bot_id || sender.tenant_id === received.tenant_id)
        return { ...reading, report };
      const event = { ...received, tenant_id: sender.tenant_id };
      return { ...reading, event, report, key: partKeyOf(event, report.platformMessageId), isWanted: false };
    });
  }

  /** A send leaves its lane in the commit that stores its parts, so looking in that order cannot miss it. */
  private async findParts(readings: Reading[]): Promise<Map<string, Part>> {
    const ids = readings.flatMap(({ report }) => report.messageId ?? []);
    const underWay = ids.length === 0 ? [] : await this.lanes.history.underWay<OutboundMessage>(ids);
    const ended = await this.repository.sentParts(readings.map(({ key }) => key));
    const parts = new Map<string, Part>([...ended].map(([key, sent]) => [key, { sent }]));
    for (const { key, report, event } of readings) {
      const job = underWay.find(
        ({ parcel }) => parcel.id === report.messageId && parcel.tenant_id === event.tenant_id,
      );
      if (job && !parts.has(key)) parts.set(key, { sent: job.parcel, isRetried: willRepeat(job, report) });
    }
    return parts;
  }

  /** The whole message, and once: its parts can fail in any order. */
  private bury(sent: Sent, rejection: Rejection): Shipment[] {
    return [
      ...(leavesDeadLetter(sent.body, rejection.reason)
        ? [bury('outbound-sender', sent, rejection, [failureOf(rejection)])]
        : []),
      ...noticesOfRejection(sent.body, this.config.bot(sent.body.bot_id), rejection),
    ];
  }
}

/** The message may be another app's, which shares the number's limits but not our credentials. */
function setbacksOf(
  event: BotEvent,
  { rejection, throttle, suspends }: Report,
  message: OutboundMessage | undefined,
): ReportedSetback[] {
  if (!rejection || !(throttle || (suspends && message))) return [];
  const { tenant_id, bot_id, account_id, channel } = event;
  const { chat_id = '' } =
    (message?.content ? message.to : adapterFor(channel).replyDestination(event)) ?? {};
  return [{ tenant_id, bot_id, to: { chat_id, account_id }, reason: rejection.reason, throttle }];
}

function setbacksOfAlarm(event: BotEvent): ReportedSetback[] {
  const { tenant_id, bot_id, account_id, channel } = event;
  const alarm = adapterFor(channel).readAlarm?.(event);
  return alarm ? [{ tenant_id, bot_id, to: { chat_id: '', account_id }, ...alarm }] : [];
}

function withDelivery(event: BotEvent, standing: Standing, message: OutboundMessage | undefined): BotEvent {
  const { id, event_id, metadata } = message ?? {};
  return { ...event, delivery: { id, event_id, metadata, ...standing } };
}
