import { Injectable } from '@nestjs/common';
import type { Admission, Job, Obstacle, Outcome, Processor, Terms } from '#lanes';
import { isPushGate, type PushJob } from './proxy/updates/push.js';
import { PushProcessor } from './proxy/updates/push.processor.js';
import type { SendJob } from './sending/send-attempt.js';
import { SendProcessor } from './sending/send.processor.js';

/** The sender's lanes hold sends to platforms, and updates for drop-in bots' webhooks. Their gates tell them apart. */
@Injectable()
export class OutboundProcessor implements Processor<unknown> {
  constructor(
    private readonly sends: SendProcessor,
    private readonly pushes: PushProcessor,
  ) {}

  admit(gate: string, bulk?: boolean): Admission {
    return isPushGate(gate) ? this.pushes.admit(gate) : this.sends.admit(gate, bulk);
  }

  obstacleAt(gate: string): Obstacle | undefined {
    return (isPushGate(gate) ? this.pushes : this.sends).obstacleAt(gate);
  }

  rateAt(gate: string): number {
    return isPushGate(gate) ? Infinity : this.sends.rateAt(gate);
  }

  termsOf(tenantId: string): Terms | undefined {
    return this.sends.termsOf(tenantId);
  }

  run(job: Job): Promise<Outcome> {
    return isPushGate(job.gate) ? this.pushes.run(job as PushJob) : this.sends.run(job as SendJob);
  }
}
