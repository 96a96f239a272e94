import { Module } from '@nestjs/common';
import { ingestMigrations, ingestProviders } from '#ingest';
import type { ServiceDefinition } from '#service';
import { Pollers } from './polling/pollers.js';
import { TelegramController } from './telegram.controller.js';

const SCHEMA = 'ingest_telegram';

@Module({ controllers: [TelegramController], providers: [...ingestProviders(SCHEMA), Pollers] })
class IngestTelegramModule {}

export const service: ServiceDefinition = {
  name: 'ingest-telegram',
  module: IngestTelegramModule,
  serves: 'webhooks',
  schema: SCHEMA,
  migrations: ingestMigrations(SCHEMA),
};
