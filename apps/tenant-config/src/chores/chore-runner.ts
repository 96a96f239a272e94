import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Bot } from '#contracts';
import { RateLimiter } from '#rate-limit';
import { OptionalRedis } from '#redis';
import { type Chore, FAILING, type Result, type Turn } from './chore.js';
import { ChoresRepository, type Claim, type Ending, parseFacts, RUN_MS_MAX } from './chores.repository.js';
import { Inquirer } from './inquirer.js';
import { jittered, restAfter } from './rests.js';
import { TroubleReport } from './trouble-report.js';

/** Replicas are not counted here. Without Redis each takes a quarter of a pace, which is safe for up to four. */
const REPLICAS_ASSUMED = 4;

function endingOf(result: Result<unknown>, failures: number): Pick<Ending, 'restMs' | 'verdict'> {
  const { denial } = result;
  if (!denial) return { restMs: result.restMs, verdict: { failed: false, trouble: result.trouble } };
  if (denial.kind === 'postponed') return { restMs: denial.waitMs };
  const trouble = { reason: FAILING, detail: denial.detail };
  return { restMs: restAfter(denial, failures), verdict: { failed: true, trouble } };
}

/** Runs one claimed chore, and records how it ended. */
@Injectable()
export class ChoreRunner {
  private readonly limiter: RateLimiter;

  constructor(
    redis: OptionalRedis,
    private readonly inquirer: Inquirer,
    private readonly repository: ChoresRepository,
    private readonly report: TroubleReport,
  ) {
    this.limiter = new RateLimiter(redis, () => REPLICAS_ASSUMED);
  }

  async run(chore: Chore, bot: Bot, claim: Claim, stopping: AbortSignal): Promise<void> {
    // Not `AbortSignal.timeout`: inside `any`, Node may collect it before it fires.
    const overdue = new AbortController();
    const timer = setTimeout(() => overdue.abort(), RUN_MS_MAX);
    const askPlatform = this.inquirer.as(bot, AbortSignal.any([stopping, overdue.signal]));
    let calls = 0;
    const ask: Turn<Bot, unknown>['ask'] = async (inquiry, pace = []) => {
      if (pace.length > 0) {
        const take = { ticket: randomUUID(), own: pace, shared: [], horizonMs: 0 };
        const { verdict, waitMs } = await this.limiter.apply({ op: 'take', ...take });
        if (verdict !== 'granted') return { ok: false, kind: 'postponed', waitMs };
      }
      calls += 1;
      return askPlatform(inquiry);
    };
    const result = await chore
      .run({ ...claim, bot, facts: parseFacts(claim.facts), ask })
      .finally(() => clearTimeout(timer));

    // A call that was cut off by a stop is no failure: the next replica makes it at once.
    const { restMs, verdict } =
      stopping.aborted && result.denial ? { restMs: 0 } : endingOf(result, claim.failures);
    const { callEveryMs, burst } = chore.allowance;
    await this.repository.finish(claim, {
      facts: result.facts,
      restMs: restMs && jittered(restMs),
      verdict,
      spentMs: calls * callEveryMs,
      creditMs: burst * callEveryMs,
    });
    if (verdict) this.report.note(claim, verdict.trouble);
  }
}
