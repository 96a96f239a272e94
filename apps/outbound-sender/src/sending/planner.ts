import { Injectable } from '@nestjs/common';
import type { Concession } from '#channels';
import { ORDINARY_WORK_MS, type Soon, ThreadShares } from '#concurrency';
import type { Bot, OutboundMessage } from '#contracts';
import { type Plan, planOf } from './plan.js';

/** A send holds its worker for this long at most. */
const PATIENCE_MS = 1000;

type Planning = Plan | { waitMs: number };

/** One Markdown text can take 0.3 s to render, so that is done within its tenant's share of the thread. */
@Injectable()
export class Planner {
  private readonly time = new ThreadShares({ freeMs: ORDINARY_WORK_MS, patienceMs: PATIENCE_MS });
  /** A whole batch is sketched without a pause, so all of it counts. */
  private readonly sketchingTime = new ThreadShares();

  plan(message: OutboundMessage, bot: Bot, concessions?: readonly Concession[]): Soon<Planning> {
    if (message.content?.format !== 'markdown') return planOf(message, bot, concessions);
    const plan = (): Planning => planOf(message, bot, concessions);
    return this.time.run(message.tenant_id, plan, (waitMs) => ({ waitMs }));
  }

  /** For a caller that cannot wait. While the tenant rests, this is all of the message but its text. */
  sketch(message: OutboundMessage, bot: Bot): Plan {
    if (message.call || message.content.format !== 'markdown') return planOf(message, bot);
    const { tenant_id, content } = message;
    if (this.sketchingTime.restMs(tenant_id) === 0)
      return this.sketchingTime.spend(tenant_id, () => planOf(message, bot));
    return planOf({ ...message, content: { ...content, text: content.text && '…' } }, bot);
  }
}
