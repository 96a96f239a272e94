import { Module } from '@nestjs/common';
import { combine, type ServiceDefinition } from '#service';
import { configCopyMigration } from '#tenancy';
import { audit } from './audit/feature.js';
import { BotChecks } from './checks/bot-checks.js';
import { BotStatus } from './checks/bot-status.js';
import { ChoreRunner } from './chores/chore-runner.js';
import { Chores } from './chores/chores.js';
import { ChoresRepository } from './chores/chores.repository.js';
import { Inquirer } from './chores/inquirer.js';
import { choresMigration } from './chores/migration.js';
import { TroubleReport } from './chores/trouble-report.js';
import { configuration } from './configuration/feature.js';
import { webConsole } from './console/feature.js';
import { CommandRegistration } from './discord/command-registration.js';
import { Intake } from './intake.js';
import { keys } from './keys/feature.js';
import { lazySite } from './lazy-site.js';
import { privacy } from './privacy/feature.js';
import { SCHEMA } from './schema.js';
import { secrets } from './secrets/feature.js';
import { SnapshotCache } from './snapshots/snapshot-cache.js';
import { SnapshotsController } from './snapshots/snapshots.controller.js';
import { status } from './status/feature.js';
import { SwappedTokens } from './telegram/swapped-tokens.js';
import { WebhookRegistration } from './telegram/webhook-registration.js';
import { WebhookWatch } from './telegram/webhook-watch.js';
import { templates } from './templates/feature.js';
import { tenancy } from './tenancy/feature.js';
import { usage } from './usage/feature.js';
import { AccountNotices } from './whatsapp/account-notices.js';
import { AccountsController } from './whatsapp/accounts.controller.js';
import { NumberWatch } from './whatsapp/number-watch.js';

const features = combine(
  configuration,
  tenancy,
  secrets,
  keys,
  audit,
  templates,
  usage,
  privacy,
  status,
  webConsole,
);

@Module({
  controllers: [...features.controllers, SnapshotsController, AccountsController],
  providers: [
    ...features.providers,
    Intake,
    SnapshotCache,
    BotChecks,
    BotStatus,
    ChoreRunner,
    Chores,
    ChoresRepository,
    Inquirer,
    TroubleReport,
    CommandRegistration,
    SwappedTokens,
    WebhookRegistration,
    WebhookWatch,
    AccountNotices,
    NumberWatch,
    lazySite('/v1/docs', () => import('./reference/reference-page.js')),
  ],
})
class TenantConfigModule {}

export const service: ServiceDefinition = {
  name: 'tenant-config',
  module: TenantConfigModule,
  serves: 'api',
  schema: SCHEMA,
  migrations: [configCopyMigration(SCHEMA), choresMigration, ...features.migrations],
  entities: features.entities,
};
