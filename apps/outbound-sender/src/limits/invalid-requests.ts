import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { type PaceRule, type PauseRule, RateLimiter, type WindowRule } from '#rate-limit';
import { Counter, createLog } from '#telemetry';

/** Discord bans an address at 10,000 in this time. The other half is room for the sends in flight. */
const WINDOW_MS = 600_000;
const TOTAL_MAX = 5000;
const PER_TENANT_MAX = 250;

const PAUSE_MS_MIN = 10_000;
const ASIDE_PACE = { intervalMs: 1000, burst: 10 };

const invalid = new Counter('relevo_invalid_requests_total', "Answers that count towards Discord's ban", [
  'tenant_id',
]);
const log = createLog('outbound-sender');

function windowOf(name: string, limit: number): WindowRule {
  return { kind: 'window', key: `relevo:rate:window:invalid:${name}`, windowMs: WINDOW_MS, limit };
}

/** Holds one tenant's requests at one gate, so that a channel that refuses it does not cost it its interactions. */
export function invalidRequestsPause(tenantId: string, gate: string): PauseRule {
  return { kind: 'pause', key: `relevo:rate:pause:invalid:${tenantId}:${gate}` };
}

/** Keeps the installation's address from being banned. Only a tenant that causes such answers is ever paused. */
@Injectable()
export class InvalidRequests {
  constructor(private readonly limiter: RateLimiter) {}

  /** For requests that wait in no lane, and so are refused when a send would wait. */
  async admitAside(tenantId: string, gate: string): Promise<boolean> {
    const pace: PaceRule = { kind: 'pace', key: `relevo:rate:pace:aside:${tenantId}:${gate}`, ...ASIDE_PACE };
    const own = [invalidRequestsPause(tenantId, gate), pace];
    const { verdict } = await this.limiter.apply({ op: 'take', ticket: '', own, shared: [], horizonMs: 0 });
    return verdict === 'granted';
  }

  async note(tenant_id: string, gate: string): Promise<void> {
    invalid.inc({ tenant_id });
    const { verdict, waitMs } = await this.limiter.apply({
      op: 'take',
      ticket: randomUUID(),
      own: [windowOf(`tenant:${tenant_id}`, PER_TENANT_MAX)],
      shared: [windowOf('all', TOTAL_MAX)],
      horizonMs: 0,
    });
    if (verdict === 'granted') return;
    const delayMs = verdict === 'own' ? Math.max(waitMs, PAUSE_MS_MIN) : WINDOW_MS;
    log.warn('too many requests were refused; the tenant waits, lest Discord ban the address', {
      tenant_id,
      gate,
      delay_ms: Math.round(delayMs),
    });
    await this.limiter.apply({ op: 'pause', key: invalidRequestsPause(tenant_id, gate).key, delayMs });
  }
}
