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
import { bury } from '#lanes';
import { Outbox } from '#outbox';
import { LiveConfig } from '#tenancy';
import { ChatFacts, type OwnedFact } from '../chats/chat-facts.js';
import { factsOfRejection, noticesOfRejection } from '../chats/lessons.js';
import { receiptsOf } from './receipts.js';
import { type ReportedSetback, ReportedSetbacks } from './reported-setbacks.js';
import { advance, partKeyOf, SENT, type Standing } from './standing.js';
import { type Reading, StatusOrigins } from './status-origins.js';
import { StatusesRepository, type StatusRow } from './statuses.repository.js';

/** Takes in what a platform reports after a send. All that it writes is safe to write again. */
@Injectable()
export class StatusIntake {
  constructor(
    private readonly config: LiveConfig,
    private readonly repository: StatusesRepository,
    private readonly facts: ChatFacts,
    private readonly origins: StatusOrigins,
    private readonly outbox: Outbox,
    private readonly setbacks: ReportedSetbacks,
  ) {}

  async accept(notes: Parcel<StatusNote>[]): Promise<void> {
    await this.setbacks.spread(notes.flatMap(({ body }) => setbacksOfAlarm(body.event)));
    const readings = await this.origins.returnToSenders(notes.flatMap((note) => this.read(note) ?? []));
    if (readings.length === 0) return;
    const [standings, parts] = await Promise.all([
      this.repository.standingsOf(readings.map(({ key }) => key)),
      this.origins.findParts(readings.filter(({ isWanted, report }) => isWanted || report.rejection)),
    ]);

    const rows = new Map<string, StatusRow>();
    const [shipments, facts, setbacks]: [Shipment[], OwnedFact[], ReportedSetback[]] = [[], [], []];
    readings.forEach(({ event, traceparent, report, key, isWanted }, index) => {
      const known = rows.get(key) ?? standings[index] ?? SENT;
      const standing = advance(known, report);
      const { messageId: message_id, platformMessageId: platform_id, rejection } = report;
      const { sent, isRetried } = parts.get(key) ?? {};
      if (known.status === 'sent') setbacks.push(...setbacksOf(event, report, sent?.body));
      // It is not even stored, or a later attempt would take it for proof that the message had arrived.
      if (isRetried && rejection && known === SENT) return;

      rows.set(key, { key, message_id, tenant_id: event.tenant_id, platform_id, ...standing });
      if (isWanted) shipments.push(shipEvent(withDelivery(event, standing, sent?.body), { traceparent }));
      if (!sent || !rejection || standing.status !== 'failed') return;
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

  /** The whole message, and once: its parts can fail in any order. */
  private bury(sent: Parcel<OutboundMessage>, rejection: Rejection): Shipment[] {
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
