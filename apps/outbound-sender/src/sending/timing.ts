import { Injectable } from '@nestjs/common';
import { type JobRecord, LIMITS } from '#contracts';
import { Database } from '#database';
import { History } from '#lanes';
import { SCHEMA } from '../schema.js';
import type { SendAttempt, SendJobOutcome } from './send-attempt.js';

function hasShown({ status, apologised, platform_message_ids: ids }: JobRecord): boolean {
  return status === 'sent' || apologised === true || (Array.isArray(ids) && ids.length > 0);
}

/** Holds back what is early, drops what is late, and knows how the messages that one depends on have ended. */
@Injectable()
export class Timing {
  private readonly history: History;

  constructor(database: Database) {
    this.history = new History(database, SCHEMA);
  }

  check(attempt: SendAttempt): SendJobOutcome | undefined {
    const { not_before } = attempt.message;
    const earlyMs = not_before === undefined ? 0 : Date.parse(not_before) - Date.now();
    return earlyMs > 0 ? attempt.wait(earlyMs, { kind: 'schedule' }) : attempt.dropIfExpired();
  }

  /** Whether the call that a stand-in waits for has been made, or is about to be. */
  async isSuperseded(id: string): Promise<boolean> {
    const [latest] = await this.history.find({ id }, 1);
    return latest !== undefined && latest.record.status !== 'failed';
  }

  /** Whether any of these is known to have put something in its chat, if only an apology. */
  async hasAnyShown(ids: string[]): Promise<boolean> {
    const entries = await this.history.find({ ids: ids.join() }, LIMITS.repliesPerAnswer);
    return entries.some(({ record }) => hasShown(record));
  }
}
