import { Module } from '@nestjs/common';
import { expiringLaneTables, Lanes, lanesMigration, NO_EFFECTS } from '#lanes';
import { outboxMigration } from '#outbox';
import { lanesProvider, outboxProvider, retentionProvider, type ServiceDefinition } from '#service';
import { configCopyMigration } from '#tenancy';
import { Pacer } from './limits/pacer.js';
import { ReplicaCount } from './limits/replica-count.js';
import { MediaController } from './media/media.controller.js';
import { PlatformFiles } from './media/platform-files.js';
import { MessagesController } from './messages/messages.controller.js';
import { MessagesService } from './messages/messages.service.js';
import { replicasMigration } from './migration.js';
import { OutboundController } from './outbound.controller.js';
import { SCHEMA } from './schema.js';
import { SendProcessor } from './sending/send.processor.js';

@Module({
  controllers: [OutboundController, MessagesController, MediaController],
  providers: [
    outboxProvider(SCHEMA),
    lanesProvider(SendProcessor, {
      stage: 'outbound-sender',
      exchange: 'relevo.outbound',
      effects: NO_EFFECTS,
    }),
    retentionProvider('RELEVO_KEEP_FINISHED', ...expiringLaneTables(SCHEMA)),
    SendProcessor,
    Pacer,
    ReplicaCount,
    MessagesService,
    PlatformFiles,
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
    replicasMigration,
  ],
};
