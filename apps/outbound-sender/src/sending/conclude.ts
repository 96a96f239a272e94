import { adapterFor } from '#channels';
import {
  asksForStatus,
  type Failure,
  flatten,
  jsonBytes,
  leavesDeadLetter,
  LIMITS,
  type OutboundMessage,
  type SendResult,
  shipEvent,
  type Shipment,
  shipMessage,
  shipResult,
  type Tenant,
} from '#contracts';
import type { Effect } from '#database';
import { bury, type Job, type Outcome } from '#lanes';
import { createLog } from '#telemetry';
import type { OwnedFact } from '../chats/chat-facts.js';
import { migrationNoteOf } from '../chats/lessons.js';
import { receiptsOf } from '../deliveries/receipts.js';
import { callKeyOf, partKeyOf } from '../deliveries/standing.js';
import { statusEventOf } from '../deliveries/status-event.js';
import { clearAlarm, expiryOf } from '../reminders/expiry.js';
import { isPressable, notePressables } from '../reminders/pressables.js';
import { sentNotesOf } from '../transcripts/sent-note.js';
import { noteFact, notePart, noteReached } from './send-effects.js';
import { courtesies, ended, measureDelays } from './send-metrics.js';
import { hadUnclearAnswer, hasShownPart, type SendNotes } from './send-notes.js';
import { sweeperAfter, yieldingPlaceholder } from './succession.js';

// Everything that commits with the end of a send.

interface Send {
  job: Pick<Job<OutboundMessage>, 'parcel' | 'span'>;
  /** As it was sent. The job's parcel has it as it was asked for. */
  message: OutboundMessage;
  progress: SendNotes;
  tenant: Tenant | undefined;
  /** An interrupted claim may have sent it. */
  isInDoubt?: boolean;
}

export interface Finale {
  status: SendResult['status'];
  reason?: string;
  detail?: string;
  errors?: Failure[];
  /** The platform's last answer. */
  result?: unknown;
  restMs?: number;
  /** Its apology was sent in its place. */
  apologised?: boolean;
  facts?: OwnedFact[];
  shipments?: Shipment[];
}

const log = createLog('outbound-sender');

/** Whether the platform will say by webhook what became of it. */
function isReportedOn({ message, progress }: Send): boolean {
  return adapterFor(message.channel).readReport !== undefined && hasShownPart(progress);
}

function effectsOf(send: Send, { status, facts = [], result }: Finale): Effect[] {
  const { job, message, progress } = send;
  const learnt = [
    ...facts.map(noteFact),
    ...clearAlarm(message),
    ...(isPressable(message) ? notePressables(message, progress.sent.flat(), result) : []),
  ];
  if (isReportedOn(send)) {
    const { tenant_id } = message;
    const parcel = JSON.stringify(job.parcel);
    const keys = progress.sent
      .flat()
      .flatMap((id) => [partKeyOf(message, id), ...(message.call ? [callKeyOf(message, id)] : [])]);
    return [...learnt, ...keys.map((key) => notePart({ key, tenant_id, parcel }))];
  }
  // Sends through the API were cleared beforehand, so a bar that is still there is newer than they are.
  const isProof =
    status === 'sent' && message.content && (message.event_id !== undefined || job.parcel.replay > 0);
  return isProof && !message.to.interaction ? [...learnt, noteReached({ chat: job.parcel.lane })] : learnt;
}

function resultOf({ message }: Send, { result }: Finale): object | undefined {
  if (!message.call || message.proxied) return undefined;
  const isKept = result === undefined || jsonBytes(result) <= LIMITS.callResultBytes;
  return isKept ? { result } : { result_omitted: true };
}

function burialOf(
  { job: { parcel }, progress }: Send,
  { reason = '', detail = '', errors, apologised }: Finale,
): Shipment {
  // Parts that only act, such as a receipt, are harmless to repeat, and a replay can then still fall back.
  const parts_sent = (parcel.body.parts_sent ?? 0) + (hasShownPart(progress) ? progress.sent.length : 0);
  const whole = apologised ? parcel.body : yieldingPlaceholder(parcel.body);
  const body = parts_sent === 0 ? whole : { ...parcel.body, parts_sent, concessions: progress.concessions };
  return bury('outbound-sender', { ...parcel, body }, { reason, detail }, errors);
}

function mayHaveArrived({ progress, isInDoubt }: Send): boolean {
  return hadUnclearAnswer(progress) || isInDoubt === true;
}

/** One that failed in time may yet be replayed into the placeholder, and one in doubt may have filled it. */
function leavesPlaceholder(send: Send, { status, apologised }: Finale): boolean {
  if (status === 'sent' || apologised) return false;
  const isLate = status === 'expired' || expiryOf(send.message, Date.now()) !== undefined;
  return status === 'cancelled' || (isLate && !mayHaveArrived(send));
}

function newsOf(send: Send, finale: Finale, platform_message_ids: string[]): Shipment[] {
  const { job, message, progress, tenant } = send;
  const { id, tenant_id, bot_id, to, event_id, metadata } = message;
  const { status, reason, detail } = finale;
  const result: SendResult = {
    version: 1,
    id,
    tenant_id,
    bot_id,
    chat_id: to.chat_id,
    status,
    reason,
    event_id,
    platform_message_ids,
    maybe_duplicated: progress.maybeDuplicated,
    metadata,
  };
  const news: Shipment[] = [shipResult(result, job.parcel.lane, { replay: job.parcel.replay })];
  if (status === 'failed' && leavesDeadLetter(message, reason)) news.push(burialOf(send, finale));
  const sweeper = leavesPlaceholder(send, finale) ? sweeperAfter(message) : undefined;
  if (sweeper)
    news.push(shipMessage(sweeper, { replay: job.parcel.replay, traceparent: job.parcel.traceparent }));
  if (status === 'sent') news.push(...sentNotesOf(message, tenant, job.span));
  const newChatId = progress.isMoveNews ? progress.moves?.at(-1) : undefined;
  if (newChatId !== undefined) news.push(migrationNoteOf(job.parcel.body, newChatId, job.span.traceId));
  if (tenant && asksForStatus(tenant, status) && !(status === 'sent' && isReportedOn(send))) {
    const delivery = { status, reason, detail, ...resultOf(send, finale) };
    const parcel = { ...job.parcel, body: message };
    news.push(shipEvent(statusEventOf(parcel, delivery, platform_message_ids[0], job.span.traceId)));
  }
  const { replay } = job.parcel;
  const fallback_template = progress.fallback?.name;
  const receipt = { replay, status, reason, detail, platform_message_ids, fallback_template };
  news.push(...receiptsOf(message, receipt, job.span));
  return news;
}

export function report({ job, message }: Send, { status, reason }: Finale): void {
  const { id, tenant_id, bot_id, channel, event_id, courtesy } = message;
  (courtesy ? courtesies : ended).inc({ tenant_id, channel, status });
  if (status === 'sent' && !courtesy) measureDelays(message);
  const fields = { tenant_id, bot_id, trace_id: job.span.traceId, message_id: id, event_id, reason };
  log[courtesy ? 'debug' : 'info'](`message ${status}`, fields);
}

export function conclusionOf(send: Send, finale: Finale): Extract<Outcome, { kind: 'finished' }> {
  const { message, progress } = send;
  const { call, courtesy, event_id, metadata } = message;
  const { status, reason, detail, errors, restMs, apologised, shipments = [] } = finale;
  const platform_message_ids = flatten(progress.sent);
  const ending = {
    version: 1,
    status,
    reason,
    detail,
    errors,
    event_id,
    platform_message_ids,
    maybe_duplicated: progress.maybeDuplicated,
    metadata,
    send_at: message.scheduled_for ?? message.send_at,
    expires_at: message.expires_at,
    key: message.key,
    broadcast_id: message.broadcast_id,
    maybe_sent: (status !== 'sent' && status !== 'failed' && mayHaveArrived(send)) || undefined,
    apologised,
    is_edit: message.content?.edit === undefined ? undefined : true,
    courtesy,
    fallback_template: progress.fallback?.name,
    ...(call && { kind: 'call', method: call.method, ...resultOf(send, finale) }),
  } as const;
  return courtesy
    ? { kind: 'finished', ending, shipments, restMs }
    : {
        kind: 'finished',
        ending,
        effects: effectsOf(send, finale),
        shipments: [...newsOf(send, finale, platform_message_ids), ...shipments],
        restMs,
      };
}

export function conclude(send: Send, finale: Finale): Outcome<SendNotes> {
  report(send, finale);
  return conclusionOf(send, finale);
}
