import { Injectable } from '@nestjs/common';
import type { Cause, ReviewAnswer } from '#contracts';
import { Outbox } from '#outbox';
import { LiveConfig } from '#tenancy';
import { Audience } from '../../subscriptions/audience.js';
import type { Recipient } from '../recipients/recipient.js';
import { type QueuedRow, RecipientsRepository } from '../recipients/recipients.repository.js';
import { Feeder, type Feeding } from './feeder.js';
import { failuresInARow, isOminous, rateOf, verdictOf, windowOf } from './flow.js';
import { SenderClient } from './sender-client.js';
import { type Findings, type Turn, TurnsRepository, type Verdict } from './turns.repository.js';

const REST_MS = 500;

/** While nothing moves, as when the bot is down. */
export const IDLE_REST_MS = 1000;

/** Each of these leaves a dead letter, and the rest of the list would fare no better. */
const FAILURES_IN_A_ROW_MAX = 50;

const BLOCKS = new Set<unknown>(['blocked_by_user', 'removed_from_chat']);

const NO_FEEDING: Feeding = { verdicts: [], offered: 0, hasMore: false };

function haltAfter(failures: number, verdicts: Verdict[]): Cause | undefined {
  const last = verdicts.findLast(isOminous);
  if (failures < FAILURES_IN_A_ROW_MAX || !last) return undefined;
  return {
    reason: 'too_many_failures',
    detail: `${failures} messages in a row failed, the last with ${last.reason}`,
  };
}

/** What the quota let in has been paid for, so that still goes out. */
function isWithdrawing({ status, reason }: Turn): boolean {
  return status !== 'running' && reason !== 'quota_exceeded';
}

/** One step of a broadcast: learns what became of its messages, and replaces those that have ended. */
@Injectable()
export class Stepper {
  constructor(
    private readonly config: LiveConfig,
    private readonly turns: TurnsRepository,
    private readonly recipients: RecipientsRepository,
    private readonly sender: SenderClient,
    private readonly feeder: Feeder,
    private readonly audience: Audience,
    private readonly outbox: Outbox,
  ) {}

  async step(turn: Turn): Promise<Findings> {
    const isRunning = turn.status === 'running' && turn.has_begun;
    const queued = await this.recipients.queued(turn.id);
    if (!isRunning && queued.length === 0) return { restMs: 0, per_second: null, failures_in_a_row: 0 };

    // A suspension can last for days, and opt-outs are looked at only as a message is queued.
    const isSuspended = isRunning && this.config.tenant(turn.tenant_id)?.suspended === true;
    const { answer, verdicts } = await this.review(turn, queued, isWithdrawing(turn) || isSuspended);
    const room = windowOf(answer, turn.sharers) - (queued.length - verdicts.length);
    const isFailing = failuresInARow(turn.failures_in_a_row, verdicts) >= FAILURES_IN_A_ROW_MAX;
    const feeding = isRunning && !isFailing && !isSuspended ? await this.feed(turn, room) : NO_FEEDING;

    const ended = [...verdicts, ...feeding.verdicts].filter(({ status }) => status !== 'pending');
    // Rows that make no valid message fail ahead of those between them, and so would seem to be in a row.
    const telling = [...verdicts, ...feeding.verdicts.filter(({ reason }) => reason !== 'invalid_message')];
    const failures = failuresInARow(turn.failures_in_a_row, telling);
    const hasMoved = ended.length + feeding.offered > 0;
    return {
      restMs: feeding.hasMore ? 0 : hasMoved ? REST_MS : IDLE_REST_MS,
      per_second: isRunning ? rateOf(turn.per_second, ended.length, turn.elapsed_ms) : null,
      failures_in_a_row: failures,
      halt: feeding.halt ?? haltAfter(failures, telling),
    };
  }

  private async review(
    turn: Turn,
    queued: QueuedRow[],
    withdraw: boolean,
  ): Promise<{ answer: ReviewAnswer; verdicts: Verdict[] }> {
    const { tenant_id, bot_id, account_id } = turn;
    const answer = await this.sender.review({
      tenant_id,
      bot_id,
      account_id: account_id ?? undefined,
      messages: queued.map(({ message_id: id, replay }) => ({ id, replay })),
      withdraw,
    });
    const fates = new Map(answer.fates.map((fate) => [fate.id, fate]));
    const verdicts = queued.flatMap(({ message_id, replay }) => {
      const fate = fates.get(message_id);
      return fate ? verdictOf(fate, replay) : [];
    });
    await this.muteBlockers(turn, verdicts);
    await this.turns.record(turn, verdicts);
    return { answer, verdicts };
  }

  /** Dated before the send, so that an unblocking since then outweighs it. It is safe to repeat. */
  private async muteBlockers({ tenant_id, bot_id }: Turn, verdicts: Verdict[]): Promise<void> {
    const ids = verdicts.filter(({ reason }) => BLOCKS.has(reason)).map(({ message_id }) => message_id);
    if (ids.length === 0) return;
    const effects = (await this.recipients.find(ids)).flatMap(({ recipient, queued_at }) =>
      this.audience.blocked(tenant_id, bot_id, (JSON.parse(recipient) as Recipient).to, Number(queued_at)),
    );
    await this.outbox.add([], effects);
  }

  private async feed(turn: Turn, room: number): Promise<Feeding> {
    const { tenant_id, bot_id } = turn;
    const bot = await this.config.findBotFor(tenant_id, bot_id);
    if (bot) return this.feeder.feed(turn, bot, room);
    return {
      ...NO_FEEDING,
      halt: { reason: 'unknown_bot', detail: `${tenant_id} no longer has the bot ${bot_id}` },
    };
  }
}
