import type { Feature } from '#service';
import { KeysController } from './keys.controller.js';
import { KeysRepository } from './keys.repository.js';
import { KeysService } from './keys.service.js';
import { keysMigration } from './migration.js';

export const keys: Feature = {
  controllers: [KeysController],
  providers: [KeysService, KeysRepository],
  migrations: [keysMigration],
};
