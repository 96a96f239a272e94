import type { Feature } from '#service';
import { ConfigController } from './config.controller.js';
import { ConfigurationRepository } from './configuration.repository.js';
import { ConfigurationService } from './configuration.service.js';
import { BotEntity, HeadEntity, TenantEntity } from './entities.js';

export const configuration: Feature = {
  controllers: [ConfigController],
  providers: [ConfigurationService, ConfigurationRepository],
  entities: [HeadEntity, TenantEntity, BotEntity],
};
