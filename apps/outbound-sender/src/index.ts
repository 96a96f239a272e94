import { Module } from '@nestjs/common';
import { Lanes, lanesMigration } from '#lanes';
import { outboxMigration } from '#outbox';
import { lanesProvider, outboxProvider, retentionProvider, type ServiceDefinition } from '#service';
import { configCopyMigration } from '#tenancy';
import { Pacer } from './limits/pacer.js';
import { ReplicaCount } from './limits/replica-count.js';
import { DeliveriesRepository, DELIVERY_WRITER } from './messages/deliveries.js';
import { MessagesController } from './messages/messages.controller.js';
import { MessagesService } from './messages/messages.service.js';
import { deliveriesMigration } from './migration.js';
import { OutboundController } from './outbound.controller.js';
import { SCHEMA } from './schema.js';
import { SendProcessor } from './sending/send.processor.js';

@Module({
  controllers: [OutboundController, MessagesController],
  providers: [
    outboxProvider(SCHEMA),
    lanesProvider('outbound-sender', SendProcessor, DELIVERY_WRITER),
    retentionProvider(
      'RELEVO_KEEP_FINISHED',
      { table: `${SCHEMA}.inbox`, column: 'accepted_at' },
      { table: `${SCHEMA}.deliveries`, column: 'ended_at' },
    ),
    SendProcessor,
    Pacer,
    ReplicaCount,
    MessagesService,
    DeliveriesRepository,
  ],
})
class OutboundSenderModule {
  constructor(lanes: Lanes, pacer: Pacer) {
    pacer.onRoom = () => lanes.worker.wake();
  }
}

export const service: ServiceDefinition = {
  name: 'outbound-sender',
  module: OutboundSenderModule,
  serves: 'api',
  schema: SCHEMA,
  migrations: [
    configCopyMigration(SCHEMA),
    outboxMigration(SCHEMA),
    lanesMigration(SCHEMA),
    deliveriesMigration,
  ],
};
