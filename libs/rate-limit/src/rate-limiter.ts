import { Batcher } from '#concurrency';
import type { OptionalRedis } from '#redis';
import { LocalBuckets } from './local-buckets.js';
import { RedisBuckets } from './redis-buckets.js';
import type { Operation, Rule, Ruling } from './rules.js';

function shareOfRule<R extends Rule>(rule: R, replicas: number): R {
  if (rule.kind === 'pace') {
    return {
      ...rule,
      intervalMs: rule.intervalMs * replicas,
      burst: Math.max(1, Math.floor(rule.burst / replicas)),
    };
  }
  if (rule.kind === 'pause') return rule;
  const limit = Math.max(1, Math.floor(rule.limit / replicas));
  return { ...rule, limit, windowMs: rule.windowMs * Math.max(1, (limit * replicas) / rule.limit) };
}

/** The same operation for one of several replicas that cannot see each other's sends. */
export function shareOf(operation: Operation, replicas: number): Operation {
  const share = (rule: Rule): Rule => shareOfRule(rule, replicas);
  if (operation.op === 'take')
    return { ...operation, own: operation.own.map(share), shared: operation.shared.map(share) };
  return operation.op === 'postpone'
    ? { ...operation, rule: shareOfRule(operation.rule, replicas) }
    : operation;
}

/** Limits shared by all replicas through Redis. Without it, each replica keeps to its share. */
export class RateLimiter {
  private readonly batcher: Batcher<Operation, Ruling>;

  constructor(redis: OptionalRedis, countReplicas: () => number) {
    const shared = new RedisBuckets(redis.client);
    const local = new LocalBuckets();
    this.batcher = new Batcher(
      async (operations) =>
        (await redis.attempt(() => shared.apply(operations))) ??
        local.apply(operations.map((operation) => shareOf(operation, countReplicas()))),
    );
  }

  /** Never fails. */
  apply(operation: Operation): Promise<Ruling> {
    return this.batcher.add(operation);
  }
}
