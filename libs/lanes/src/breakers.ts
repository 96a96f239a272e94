import type { Stage } from '#contracts';
import { createLog, gauge } from '#telemetry';
import { Breaker } from './breaker.js';

const openBreakers = gauge('relevo_breaker_open', 'Whether the breaker of a gate is open on this replica', [
  'stage',
  'gate',
]);

/** A service's breakers, one for each gate, with their changes logged and measured. */
export class Breakers {
  private readonly byGate = new Map<string, Breaker>();

  constructor(private readonly stage: Stage) {}

  at(gate: string, tenantId: string): Breaker {
    let breaker = this.byGate.get(gate);
    if (!breaker) {
      const { stage } = this;
      breaker = new Breaker((reason) => {
        openBreakers.set({ stage, gate }, reason === undefined ? 0 : 1);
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
