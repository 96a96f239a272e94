import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Broker, BrokerClient } from '#broker';
import { type OutboundMessage, PRESS_NOTICE_PATTERN } from '#contracts';
import { Database, statement } from '#database';
import { LiveConfig } from '#tenancy';
import { SCHEMA } from '../schema.js';
import { isPressable } from './pressables.js';

const SELECT_ANY = statement<object>(`SELECT FROM ${SCHEMA}.pressables WHERE tenant_id = $1 LIMIT 1`);

/** The router asks about the presses of only those tenants that it has been told of, so the others pay nothing. */
@Injectable()
export class PressNotice implements OnApplicationShutdown {
  private readonly client: BrokerClient;
  private readonly told = new Set<string>();

  constructor(
    broker: Broker,
    config: LiveConfig,
    private readonly database: Database,
  ) {
    this.client = new BrokerClient(broker, [PRESS_NOTICE_PATTERN]);
    // A tenant may have been erased, and made again.
    config.onChange(() => this.told.clear());
  }

  isDueFor(message: OutboundMessage): boolean {
    return isPressable(message) && !this.told.has(message.tenant_id);
  }

  /** Before the send, which a press can follow at once. Without the router this throws, and a tenant's first such message waits. */
  async give(tenant_id: string): Promise<void> {
    const hasSentOne = (await this.database.run(SELECT_ANY, [tenant_id])).length > 0;
    const asking = this.client.ask(PRESS_NOTICE_PATTERN, { tenant_id });
    // The router has most likely been told, so this one need not wait for it.
    if (hasSentOne) asking.catch(() => undefined);
    else await asking;
    this.told.add(tenant_id);
  }

  onApplicationShutdown(): Promise<void> {
    return this.client.close();
  }
}
