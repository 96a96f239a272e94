import type { Stage } from '#contracts';
import { createLog, gauge } from '#telemetry';
import { Breaker } from './breaker.js';

const openBreakers = gauge('relevo_breaker_open', 'Breakers that are open on this replica', [
  'stage',
  'tenant_id',
  'gate',
  'reason',
]);

/** A service's breakers, one for each gate, with their changes logged and measured. */
export class Breakers {
  private readonly byGate = new Map<string, Breaker>();

  constructor(private readonly stage: Stage) {}

  at(gate: string, tenantId: string): Breaker {
    let breaker = this.byGate.get(gate);
    if (!breaker) {
      const { stage } = this;
      let previous: string | undefined;
      breaker = new Breaker((reason) => {
        if (previous) openBreakers.remove({ stage, tenant_id: tenantId, gate, reason: previous });
        if (reason) openBreakers.set({ stage, tenant_id: tenantId, gate, reason }, 1);
        previous = reason;
        if (reason === undefined) createLog(stage).info('a breaker closed', { tenant_id: tenantId, gate });
        else createLog(stage).warn('a breaker opened; its work waits', { tenant_id: tenantId, gate, reason });
      });
      this.byGate.set(gate, breaker);
    }
    return breaker;
  }

  find(gate: string): Breaker | undefined {
    return this.byGate.get(gate);
  }

  /** A change of configuration may be the cure. */
  probeAllNow(): void {
    for (const breaker of this.byGate.values()) breaker.probeNow();
  }
}
