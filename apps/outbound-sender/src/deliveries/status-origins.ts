import { Injectable } from '@nestjs/common';
import type { Report } from '#channels';
import type { BotEvent, OutboundMessage, Parcel } from '#contracts';
import { Lanes, type UnderWay } from '#lanes';
import { readNotes } from '../sending/send-notes.js';
import { callKeyOf, partKeyOf } from './standing.js';
import { StatusesRepository } from './statuses.repository.js';

interface Part {
  sent: Parcel<OutboundMessage>;
  /** The request was refused or unanswered, so its job makes it again, whatever the status says. */
  isRetried?: boolean;
}

export interface Reading {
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

/** Finds the send that a status is about. */
@Injectable()
export class StatusOrigins {
  constructor(
    private readonly repository: StatusesRepository,
    private readonly lanes: Lanes,
  ) {}

  /** A number may have changed hands since the send. Its status then goes on the sender's record, and to no route. */
  async returnToSenders(readings: Reading[]): Promise<Reading[]> {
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
  async findParts(readings: Reading[]): Promise<Map<string, Part>> {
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
}
