import type { BeforeApplicationShutdown, OnApplicationBootstrap, OnModuleDestroy } from '@nestjs/common';
import type { Broker } from '#broker';
import type { Database } from '#database';
import type { Outbox } from '#outbox';
import { BacklogCensus } from './backlog-census.js';
import { History } from './history.js';
import type { Processor } from './job.js';
import { LaneIntake } from './lane-intake.js';
import { LaneStore } from './lane-store.js';
import { LaneWorker, type WorkerOptions } from './lane-worker.js';

export interface LanesOptions extends WorkerOptions {
  /** How many jobs one tenant may have waiting. */
  backlogMax: number;
}

/** A service's lanes, in the schema of its outbox, started and drained with the application. */
export class Lanes<Body = unknown, Notes = object>
  implements OnApplicationBootstrap, OnModuleDestroy, BeforeApplicationShutdown
{
  readonly backlog: BacklogCensus;
  readonly history: History;
  readonly intake: LaneIntake;
  readonly worker: LaneWorker<Body, Notes>;
  private draining: Promise<unknown> | undefined;

  constructor(
    database: Database,
    broker: Broker,
    outbox: Outbox,
    processor: Processor<Body, Notes>,
    options: LanesOptions,
  ) {
    const store = new LaneStore(database, outbox.schema);
    this.worker = new LaneWorker(store, outbox, processor, options);
    const { gates } = this.worker;
    this.backlog = new BacklogCensus(
      database,
      broker,
      outbox.schema,
      options.stage,
      options.backlogMax,
      gates,
    );
    this.history = new History(database, outbox.schema, gates);
    this.intake = new LaneIntake(options.stage, broker.shardCount, outbox, (jobs) =>
      this.worker.enqueue(jobs),
    );
  }

  onApplicationBootstrap(): void {
    this.worker.start();
    this.backlog.start();
  }

  /** Nest awaits one module's hook after another. Starting here lets the services of one process drain together. */
  onModuleDestroy(): void {
    this.draining = Promise.all([this.worker.stop(), this.backlog.stop()]);
  }

  async beforeApplicationShutdown(): Promise<void> {
    await this.draining;
  }
}
