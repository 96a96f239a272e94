import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { History } from '#lanes';
import { SCHEMA } from '../schema.js';
import type { SendAttempt, SendJobOutcome } from './send-attempt.js';

/** Holds back what is early, and drops what is late or no longer needed. */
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
}
