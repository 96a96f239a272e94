import type { BeforeApplicationShutdown, OnApplicationBootstrap } from '@nestjs/common';
import type { Database } from '#database';
import type { Outbox } from '#outbox';
import type { EffectWriter, Processor } from './job.js';
import { LaneIntake } from './lane-intake.js';
import { LaneStore } from './lane-store.js';
import { LaneWorker, type WorkerOptions } from './lane-worker.js';

export interface LanesOptions extends WorkerOptions {
  effects: EffectWriter;
}

/** A service's lanes, in the schema of its outbox, started and drained with the application. */
export class Lanes<Body = unknown, Effect extends object = object, Notes = object>
  implements OnApplicationBootstrap, BeforeApplicationShutdown
{
  readonly intake: LaneIntake;
  readonly worker: LaneWorker<Body, Effect, Notes>;

  constructor(
    database: Database,
    outbox: Outbox,
    processor: Processor<Body, Effect, Notes>,
    options: LanesOptions,
  ) {
    const store = new LaneStore(database, outbox.schema, options.effects);
    this.worker = new LaneWorker(store, outbox, processor, options);
    this.intake = new LaneIntake(options.stage, store, outbox, (line) => this.worker.expect(line));
  }

  onApplicationBootstrap(): void {
    this.worker.start();
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.worker.stop();
  }
}
