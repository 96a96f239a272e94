import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Broker, BrokerClient } from '#broker';
import { KNOWN_QUERY_PATTERN, type KnownQueryQuestion } from '#contracts';
import { Lanes } from '#lanes';
import { TenantTerms } from '#quotas';
import { createLog, OutageLog } from '#telemetry';

/** Tells the answer to a real query, which no limit holds back, from a call that only names one. */
@Injectable()
export class QueryCheck implements OnApplicationShutdown {
  private readonly client: BrokerClient;
  private readonly outage = new OutageLog(createLog('outbound-sender'), 'asking the router about queries');

  constructor(
    broker: Broker,
    private readonly terms: TenantTerms,
    private readonly lanes: Lanes,
  ) {
    this.client = new BrokerClient(broker, [KNOWN_QUERY_PATTERN]);
  }

  /** The router stores a query before any handler hears of it. It is asked only where there is a limit to pass. */
  async mayPass(tenant_id: string, answer_id: string, answersCheckout: boolean): Promise<boolean> {
    if (!this.terms.restrains(tenant_id) && !this.lanes.backlog.isFull(tenant_id)) return true;
    const question: KnownQueryQuestion = { tenant_id, answer_id };
    try {
      const isKnown = await this.client.ask<boolean>(KNOWN_QUERY_PATTERN, question);
      this.outage.succeeded();
      return isKnown;
    } catch (error) {
      // Better a call too many, which is still counted, than a checkout lost. Nothing else gets that trust.
      this.outage.failed(error);
      return answersCheckout;
    }
  }

  onApplicationShutdown(): Promise<void> {
    return this.client.close();
  }
}
