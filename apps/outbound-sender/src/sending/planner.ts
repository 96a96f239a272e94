import { Injectable } from '@nestjs/common';
import type { Concession } from '#channels';
import { ORDINARY_WORK_MS, ThreadShares } from '#concurrency';
import type { Bot, OutboundMessage } from '#contracts';
import { type Plan, planOf } from './plan.js';

/** One Markdown text can take 0.3 s to render, so that is done within its tenant's share of the thread. */
@Injectable()
export class Planner {
  readonly time = new ThreadShares({ freeMs: ORDINARY_WORK_MS });

  /** Nothing while the tenant has to rest. */
  plan(message: OutboundMessage, bot: Bot, concessions?: readonly Concession[]): Plan | undefined {
    if (message.content?.format !== 'markdown') return planOf(message, bot, concessions);
    const { tenant_id } = message;
    if (this.time.restMs(tenant_id) > 0) return undefined;
    return this.time.spend(tenant_id, () => planOf(message, bot, concessions));
  }
}
