import { Module } from '@nestjs/common';
import { endingsMigration, historyStatisticsMigration, lanesMigration } from '#lanes';
import { MediaLinks } from '#media';
import { outboxMigration, scheduleMigrations } from '#outbox';
import { combine, lanesProvider, outboxProvider, scheduleProvider, type ServiceDefinition } from '#service';
import { configCopyMigration } from '#tenancy';
import { Typing } from './answering/typing.js';
import { EventProcessor } from './event.processor.js';
import { EventsController } from './events.controller.js';
import { wiringOf } from './extensions/feature.js';
import { FEATURES } from './features.js';
import { Aliases, aliasesMigration } from './identity/aliases.js';
import { EventIntakeController } from './intake/event-intake.controller.js';
import { Observers } from './observers/observers.js';
import { privacy } from './privacy/feature.js';
import { quotas } from './quotas/feature.js';
import { RouteTable } from './routing/route-table.js';
import { SCHEMA } from './schema.js';

const features = combine(...FEATURES, wiringOf(FEATURES), quotas, privacy);

@Module({
  controllers: [...features.controllers, EventIntakeController, EventsController],
  providers: [
    ...features.providers,
    outboxProvider(SCHEMA),
    scheduleProvider,
    lanesProvider(EventProcessor, { stage: 'router', exchange: 'relevo.events' }),
    EventProcessor,
    RouteTable,
    Observers,
    MediaLinks,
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
    ...scheduleMigrations(SCHEMA),
    lanesMigration(SCHEMA),
    endingsMigration(SCHEMA),
    historyStatisticsMigration(SCHEMA),
    aliasesMigration,
  ],
  entities: features.entities,
};
