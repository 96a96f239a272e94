import { Module } from '@nestjs/common';
import { ingestMigrations, ingestProviders } from '#ingest';
import type { ServiceDefinition } from '#service';
import { WhatsAppController } from './whatsapp.controller.js';

const SCHEMA = 'ingest_whatsapp';

@Module({ controllers: [WhatsAppController], providers: ingestProviders(SCHEMA) })
class IngestWhatsAppModule {}

export const service: ServiceDefinition = {
  name: 'ingest-whatsapp',
  module: IngestWhatsAppModule,
  serves: 'webhooks',
  schema: SCHEMA,
  migrations: ingestMigrations(SCHEMA),
};
