import { Module } from '@nestjs/common';
import { outboxMigration } from '#outbox';
import { combine, outboxProvider, type ServiceDefinition } from '#service';
import { configCopyMigration } from '#tenancy';
import { DeadLetterCensus } from './dead-letter-census.js';
import { DeadLetterEntity } from './dead-letter.entity.js';
import { DeadLettersController } from './dead-letters.controller.js';
import { DeadLettersRepository } from './dead-letters.repository.js';
import { DeadLettersService } from './dead-letters.service.js';
import { FeedController } from './feed/feed.controller.js';
import { deadLettersMigration, lettersByBotMigration } from './migration.js';
import { Replays } from './replays.js';
import { SCHEMA } from './schema.js';
import { privacy } from './privacy/feature.js';

const features = combine(privacy);

@Module({
  controllers: [...features.controllers, DeadLettersController, FeedController],
  providers: [
    ...features.providers,
    outboxProvider(SCHEMA),
    DeadLettersService,
    DeadLettersRepository,
    Replays,
    DeadLetterCensus,
  ],
})
class DlqInspectorModule {}

export const service: ServiceDefinition = {
  name: 'dlq-inspector',
  module: DlqInspectorModule,
  serves: 'api',
  schema: SCHEMA,
  migrations: [
    ...features.migrations,
    configCopyMigration(SCHEMA),
    outboxMigration(SCHEMA),
    deadLettersMigration,
    lettersByBotMigration,
  ],
  entities: [DeadLetterEntity],
};
