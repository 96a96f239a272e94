import { Injectable } from '@nestjs/common';
import { Broker, type KeptChannel, type Link } from '#broker';
import { type BotEvent, MIB } from '#contracts';
import { withoutSecrets } from '#privacy';
import { Counter, type Span } from '#telemetry';
import { LiveConfig } from '#tenancy';

const EXCHANGE = 'relevo.observed';

/** Copies that the broker has not confirmed are held in memory. */
const UNCONFIRMED_BYTES_MAX = 32 * MIB;

const dropped = new Counter(
  'relevo_observed_dropped_total',
  'Copies for observers that the broker did not take',
  ['tenant_id'],
);

/** With its dots, the tenant `acme.eu` would match the binding `acme.#`. */
function routingKeyOf({ tenant_id, channel, type }: BotEvent): string {
  return `${tenant_id.replaceAll('.', ':')}.${channel}.${type}`;
}

/**
 * Publishes copies of the events of observed tenants. They skip the outbox and have their own connection, since an
 * observer's full or slow queue would hold up the replies in either.
 */
@Injectable()
export class Observers {
  private link: Link | undefined;
  private channel: KeptChannel | undefined;
  private unconfirmedBytes = 0;

  constructor(
    private readonly broker: Broker,
    private readonly config: LiveConfig,
  ) {
    config.onChange(() => this.connectIfWanted());
    this.connectIfWanted();
  }

  show(event: BotEvent, outcome: string, { traceparent }: Span): void {
    const drop = (): void => dropped.inc({ tenant_id: event.tenant_id });
    const channel = this.channel?.current;
    if (!channel || this.link?.blocked || this.unconfirmedBytes > UNCONFIRMED_BYTES_MAX) return drop();

    // An interaction's token would let an observer answer as the bot.
    const content = Buffer.from(JSON.stringify(withoutSecrets(event)));
    const options = {
      persistent: true,
      contentType: 'application/json',
      messageId: event.id,
      headers: { version: 1, outcome, traceparent },
    };
    try {
      channel.publish(EXCHANGE, routingKeyOf(event), content, options, (error: unknown) => {
        this.unconfirmedBytes -= content.length;
        if (error) drop();
      });
      this.unconfirmedBytes += content.length;
    } catch {
      // The channel is closing.
      drop();
    }
  }

  private connectIfWanted(): void {
    if (this.link || ![...this.config.tenantIds].some((id) => this.config.tenant(id)?.observed)) return;
    this.link = this.broker.connect('observers');
    this.channel = this.link.keep('publishing for observers', async (channel) => {
      await channel.assertExchange(EXCHANGE, 'topic');
    });
  }
}
