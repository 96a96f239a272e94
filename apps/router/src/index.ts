import { Module } from '@nestjs/common';
import { lanesMigration } from '#lanes';
import { MediaLinks } from '#media';
import { outboxMigration } from '#outbox';
import { combine, lanesProvider, outboxProvider, type ServiceDefinition } from '#service';
import { configCopyMigration } from '#tenancy';
import { actions } from './actions/feature.js';
import { Typing } from './answering/typing.js';
import { CONVERSATION_WRITER } from './conversations/conversation-effect.js';
import { ConversationsController } from './conversations/conversations.controller.js';
import { ConversationsRepository } from './conversations/conversations.repository.js';
import { ConversationEntity, UserEntity } from './conversations/entities.js';
import { conversationsMigration } from './conversations/migration.js';
import { EventProcessor } from './event.processor.js';
import { EventsController } from './events.controller.js';
import { Aliases, aliasesMigration } from './identity/aliases.js';
import { EventIntakeController } from './intake/event-intake.controller.js';
import { Observers } from './observers/observers.js';
import { RouteTable } from './routing/route-table.js';
import { SCHEMA } from './schema.js';
import { quotas } from './quotas/feature.js';
import { privacy } from './privacy/feature.js';

const features = combine(actions, quotas, privacy);

@Module({
  controllers: [...features.controllers, EventIntakeController, EventsController, ConversationsController],
  providers: [
    ...features.providers,
    outboxProvider(SCHEMA),
    lanesProvider(EventProcessor, {
      stage: 'router',
      exchange: 'relevo.events',
      effects: CONVERSATION_WRITER,
    }),
    EventProcessor,
    RouteTable,
    Observers,
    MediaLinks,
    ConversationsRepository,
    Aliases,
    Typing,
  ],
})
class RouterModule {}

export const service: ServiceDefinition = {
  name: 'router',
  module: RouterModule,
  serves: 'api',
  schema: SCHEMA,
  migrations: [
    ...features.migrations,
    configCopyMigration(SCHEMA),
    outboxMigration(SCHEMA),
    lanesMigration(SCHEMA),
    conversationsMigration,
    aliasesMigration,
  ],
  entities: [ConversationEntity, UserEntity],
};
