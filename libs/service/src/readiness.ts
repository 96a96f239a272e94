import { Batcher, within } from '#concurrency';
import { statement } from '#database';
import type { Connections } from './connections.js';
import type { ServiceDefinition } from './service-definition.js';

const PROBE_TIMEOUT_MS = 800;

export interface ReadinessReport {
  ready: boolean;
  draining: boolean;
  checks: { postgres: boolean; rabbitmq: boolean; redis: boolean; config: boolean };
  /** Why the secrets of the latest configuration cannot be opened. */
  secrets?: string;
}

/** Says whether this process should be sent requests. */
export class Readiness {
  draining = false;
  /** The route is public, so any number of callers share one query. */
  private readonly probing = new Batcher<void>(() => this.probePostgres(), { sizeMax: Infinity });

  constructor(
    private readonly connections: Connections,
    private readonly services: readonly ServiceDefinition[],
  ) {}

  async report(): Promise<ReadinessReport> {
    const { broker, redis, config } = this.connections;
    const postgres = await this.probing.add().then(
      () => true,
      () => false,
    );
    const checks = {
      postgres,
      rabbitmq: broker.publisher.available,
      redis: redis.available,
      config: config.loaded,
    };
    // A process that can still store events must stay in the load balancer, whatever else it hosts.
    const takesWebhooks = this.services.some(({ serves }) => serves === 'webhooks');
    const canStore = postgres || (takesWebhooks && checks.rabbitmq);
    return {
      ready: canStore && checks.config && !this.draining,
      draining: this.draining,
      checks,
      secrets: config.secretsProblem,
    };
  }

  private async probePostgres(): Promise<void> {
    const migrated = this.services.map(({ schema }) => `EXISTS (SELECT FROM ${schema}.migrations)`);
    await within(
      PROBE_TIMEOUT_MS,
      'Postgres',
      this.connections.database.run(statement(`SELECT ${migrated.join(' AND ')}`)),
    );
  }
}
