import type { Feature } from '#service';
import { BotsController } from './bots.controller.js';
import { TenantsController } from './tenants.controller.js';

export const tenancy: Feature = { controllers: [TenantsController, BotsController] };
