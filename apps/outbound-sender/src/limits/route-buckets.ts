import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { Broker } from '#broker';
import { adapterFor, type PlatformRequest, type PlatformResponse, type SendOutcome } from '#channels';
import type { Bot } from '#contracts';
import { RateLimiter, type Rule } from '#rate-limit';
import { type BucketRules, bucketRulesOf } from './send-rules.js';

const ENTRIES_MAX = 50_000;

const sizeSchema = z.object({ limit: z.int().positive(), windowMs: z.number().positive() });

/** Sent on `relevo.buckets`. One that is lost is learnt again from the next answer. */
const lessonSchema = z.object({
  version: z.literal(1),
  botId: z.string(),
  route: z.string(),
  id: z.string(),
  size: sizeSchema.optional(),
});
type Lesson = z.infer<typeof lessonSchema>;

export interface BucketUse {
  bot: Bot;
  request: PlatformRequest;
  /**
   * Many lanes may draw on its bucket at once, so it books a place. A channel's messages go one at a time, and need
   * only stop when told that the bucket is empty.
   */
  isContended: boolean;
}

/** Learns which bucket each of a bot's routes is counted in, and tells the other replicas. */
@Injectable()
export class RouteBuckets {
  private readonly idsByRoute = new LRUCache<string, string>({ max: ENTRIES_MAX });
  private readonly sizesById = new LRUCache<string, z.infer<typeof sizeSchema>>({ max: ENTRIES_MAX });

  constructor(
    private readonly broker: Broker,
    private readonly limiter: RateLimiter,
  ) {
    broker.listen('relevo.buckets', (notice) => {
      const { data: lesson } = lessonSchema.safeParse(notice);
      if (lesson) this.remember(lesson);
    });
  }

  /** None until an answer has named the route's bucket. */
  rulesFor(use: BucketUse): Rule[] {
    const place = adapterFor(use.bot.channel).buckets?.placeOf(use.request);
    const id = place && this.idsByRoute.get(`${use.bot.id} ${place.route}`);
    if (!place || id === undefined) return [];
    const { pause, window } = this.rulesOf(use, id, place.major);
    return window ? [pause, window] : [pause];
  }

  async noteAnswer(
    use: BucketUse,
    ticket: string,
    response: PlatformResponse,
    outcome: SendOutcome,
  ): Promise<void> {
    const { buckets } = adapterFor(use.bot.channel);
    const reading = buckets?.read(response);
    if (!buckets || !reading) return;
    const { route, major } = buckets.placeOf(use.request);
    const lesson: Lesson = { version: 1, botId: use.bot.id, route, id: reading.id, size: reading.size };
    if (this.remember(lesson)) this.broker.announce('relevo.buckets', lesson);

    const { pause, window } = this.rulesOf(use, reading.id, major);
    const delayMs =
      outcome.kind === 'throttled' && outcome.scope === 'route' ? outcome.delayMs : reading.restMs;
    await Promise.all([
      delayMs && this.limiter.apply({ op: 'pause', key: pause.key, delayMs }),
      // The request arrived at some moment before its answer, and may have left before the bucket was known.
      window && this.limiter.apply({ op: 'postpone', ticket, rule: window, agoMs: 0 }),
    ]);
  }

  private rulesOf({ bot, isContended }: BucketUse, id: string, major: string): BucketRules {
    const size = isContended ? this.sizesById.get(`${bot.id} ${id}`) : undefined;
    return bucketRulesOf(bot.id, `bucket:${id}:${major}`, size);
  }

  /** Says whether it was news. */
  private remember({ botId, route, id, size }: Lesson): boolean {
    const [routeKey, sizeKey] = [`${botId} ${route}`, `${botId} ${id}`];
    const isNews =
      this.idsByRoute.get(routeKey) !== id ||
      (size !== undefined && this.sizesById.get(sizeKey)?.limit !== size.limit);
    this.idsByRoute.set(routeKey, id);
    if (size) this.sizesById.set(sizeKey, size);
    return isNews;
  }
}
