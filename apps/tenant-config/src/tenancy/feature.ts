import type { Feature } from '#service';
import { AttachmentsController } from './attachments.controller.js';
import { BotViews } from './bot-views.js';
import { BotsController } from './bots.controller.js';
import { NamedSecretsController } from './named-secrets.controller.js';
import { TenantsController } from './tenants.controller.js';

export const tenancy: Feature = {
  controllers: [TenantsController, NamedSecretsController, BotsController, AttachmentsController],
  providers: [BotViews],
};
