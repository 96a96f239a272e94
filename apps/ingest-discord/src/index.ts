import { Module } from '@nestjs/common';
import { ingestMigrations, ingestProviders } from '#ingest';
import type { ServiceDefinition } from '#service';
import { DiscordController } from './discord.controller.js';

const SCHEMA = 'ingest_discord';

@Module({ controllers: [DiscordController], providers: ingestProviders(SCHEMA) })
class IngestDiscordModule {}

export const service: ServiceDefinition = {
  name: 'ingest-discord',
  module: IngestDiscordModule,
  serves: 'webhooks',
  schema: SCHEMA,
  migrations: ingestMigrations(SCHEMA),
};
