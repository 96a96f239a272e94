import { Module } from '@nestjs/common';
import { endingsMigration, historyStatisticsMigration, Lanes, lanesMigration } from '#lanes';
import { outboxMigration } from '#outbox';
import { combine, lanesProvider, outboxProvider, type ServiceDefinition } from '#service';
import { configCopyMigration } from '#tenancy';
import { AccountFacts } from './accounts/account-facts.js';
import { broadcasts } from './broadcasts/feature.js';
import { CallsController } from './calls/calls.controller.js';
import { CallsService } from './calls/calls.service.js';
import { ChatFacts } from './chats/chat-facts.js';
import { Clearance } from './chats/clearance.js';
import { Ownership } from './chats/ownership.js';
import { Deliveries } from './deliveries/deliveries.js';
import { ReportedSetbacks } from './deliveries/reported-setbacks.js';
import { StatusIntake } from './deliveries/status-intake.js';
import { StatusOrigins } from './deliveries/status-origins.js';
import { StatusesRepository } from './deliveries/statuses.repository.js';
import { FeedController } from './feed/feed.controller.js';
import { Allowances } from './limits/allowances.js';
import { InvalidRequests } from './limits/invalid-requests.js';
import { limiterProvider } from './limits/limiter.js';
import { Pacer } from './limits/pacer.js';
import { ReplicaCount } from './limits/replica-count.js';
import { RouteBuckets } from './limits/route-buckets.js';
import { Downloads } from './media/downloads.js';
import { MediaController } from './media/media.controller.js';
import { PlatformFiles } from './media/platform-files.js';
import { Cancellations } from './messages/cancellations.js';
import { MessageHistory } from './messages/message-history.js';
import { MessagesController } from './messages/messages.controller.js';
import { MessagesService } from './messages/messages.service.js';
import { Submissions } from './messages/submissions.js';
import { chatsMigration, replicasMigration } from './migration.js';
import { OutboundController } from './outbound.controller.js';
import { OutboundProcessor } from './outbound.processor.js';
import { privacy } from './privacy/feature.js';
import { proxy } from './proxy/feature.js';
import { updates } from './proxy/updates/feature.js';
import { quotas } from './quotas/feature.js';
import { reminders } from './reminders/feature.js';
import { SCHEMA } from './schema.js';
import { Aftermath } from './sending/aftermath.js';
import { Courier } from './sending/courier.js';
import { Files } from './sending/files.js';
import { Placeholders } from './sending/placeholders.js';
import { Planner } from './sending/planner.js';
import { SendBreakers } from './sending/send-breakers.js';
import { SendProcessor } from './sending/send.processor.js';
import { Timing } from './sending/timing.js';

const features = combine(quotas, privacy, reminders, broadcasts, proxy, updates);

@Module({
  controllers: [
    ...features.controllers,
    OutboundController,
    MessagesController,
    FeedController,
    CallsController,
    MediaController,
  ],
  providers: [
    ...features.providers,
    outboxProvider(SCHEMA),
    lanesProvider(OutboundProcessor, { stage: 'outbound-sender', exchange: 'relevo.outbound' }),
    OutboundProcessor,
    SendProcessor,
    Timing,
    Placeholders,
    Planner,
    Courier,
    Files,
    Aftermath,
    SendBreakers,
    limiterProvider,
    Pacer,
    Allowances,
    InvalidRequests,
    RouteBuckets,
    ReplicaCount,
    ChatFacts,
    Clearance,
    Ownership,
    AccountFacts,
    StatusIntake,
    StatusOrigins,
    ReportedSetbacks,
    StatusesRepository,
    Deliveries,
    Submissions,
    MessagesService,
    MessageHistory,
    Cancellations,
    CallsService,
    Downloads,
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
    ...features.migrations,
    configCopyMigration(SCHEMA),
    outboxMigration(SCHEMA),
    lanesMigration(SCHEMA),
    endingsMigration(SCHEMA),
    historyStatisticsMigration(SCHEMA),
    replicasMigration,
    chatsMigration,
  ],
};
