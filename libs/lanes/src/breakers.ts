import type { Stage } from '#contracts';
import { createLog } from '#telemetry';
import { Breaker } from './breaker.js';
import type { Obstacle } from './job.js';

/** A service's breakers, one for each gate, with their changes logged. */
export class Breakers {
  private readonly byGate = new Map<string, Breaker>();

  constructor(private readonly stage: Stage) {}

  at(gate: string, tenant_id: string): Breaker {
    let breaker = this.byGate.get(gate);
    if (!breaker) {
      breaker = new Breaker((reason) => {
        if (reason === undefined) createLog(this.stage).info('a breaker closed', { tenant_id, gate });
        else createLog(this.stage).warn('a breaker opened; its work waits', { tenant_id, gate, reason });
      });
      this.byGate.set(gate, breaker);
    }
    return breaker;
  }

  find(gate: string): Breaker | undefined {
    return this.byGate.get(gate);
  }

  obstacleAt(gate: string): Obstacle | undefined {
    const { reason, isStale } = this.find(gate) ?? {};
    return reason === undefined
      ? undefined
      : { kind: 'recovery', cause: { reason, detail: 'the breaker is open' }, isStale };
  }

  /** A change of configuration may be the cure. */
  probeAllNow(mayBeCured: (gate: string) => boolean = () => true): void {
    for (const [gate, breaker] of this.byGate) if (mayBeCured(gate)) breaker.probeNow();
  }
}
