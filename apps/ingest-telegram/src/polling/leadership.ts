import { randomUUID } from 'node:crypto';
import { Pump } from '#concurrency';
import type { OptionalRedis } from '#redis';

const LEASE_MS = 9000;
const CAMPAIGN_INTERVAL_MS = 1000;
/** A Redis that has come back may have lost the lease. Its holder gets this long to take it again. */
const GRACE_MS = 5000;
const AWAIT_REDIS_MS = 100;

/**
 * Takes or renews a lease.
 *
 * KEYS[1]: the lease. ARGV: the candidate's id, and the lease's length in ms, where 0 gives it up.
 * Returns: 1 if the candidate was or has become the holder, otherwise 0.
 */
const LEASE_SCRIPT = /* lua */ `
if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('PEXPIRE', KEYS[1], ARGV[2]) end
return ARGV[2] ~= '0' and redis.call('SET', KEYS[1], ARGV[1], 'NX', 'PX', ARGV[2]) and 1 or 0`;

/** Elects one replica through Redis. Two leaders would waste calls but lose nothing, so an outage changes no role. */
export class Leadership {
  private readonly candidateId = randomUUID();
  private readonly startedAtMs = performance.now();
  private readonly pump = new Pump(() => this.campaign(), {
    failed: () => undefined,
    succeeded: () => undefined,
  });
  private campaignedAtMs = performance.now();
  private role: 'leader' | 'follower' | undefined;

  constructor(
    private readonly redis: OptionalRedis,
    private readonly key: string,
    private readonly onChange: () => void,
  ) {
    this.pump.start();
  }

  /** A leader that wakes from a freeze must ask again first, or it would cut off its successor's poll. */
  get leading(): boolean {
    return this.role === 'leader' && performance.now() - this.campaignedAtMs < LEASE_MS;
  }

  async resign(): Promise<void> {
    await this.pump.stop();
    await this.lease(0);
  }

  private lease(lengthMs: number): Promise<unknown> {
    return this.redis.attempt((client) => client.eval(LEASE_SCRIPT, 1, this.key, this.candidateId, lengthMs));
  }

  private async campaign(): Promise<number> {
    if (this.role === 'follower' && this.redis.connectedForMs < GRACE_MS) return CAMPAIGN_INTERVAL_MS;
    const askedAtMs = performance.now();
    const held = await this.lease(LEASE_MS);
    const wasLeading = this.leading;
    this.campaignedAtMs = askedAtMs;
    if (held !== undefined) this.role = held === 1 ? 'leader' : 'follower';
    // Started without Redis: someone has to lead.
    else if (performance.now() - this.startedAtMs > LEASE_MS) this.role ??= 'leader';
    if (this.leading !== wasLeading) this.onChange();
    return this.role ? CAMPAIGN_INTERVAL_MS : AWAIT_REDIS_MS;
  }
}
