import { withheld } from '#privacy';
import type { RouterFeature } from '../extensions/extension.js';
import { CancelReminderAction, RemindAction } from './actions.js';
import { CancelsExtension } from './cancels.extension.js';
import { MetadataUsersController } from './metadata-users.controller.js';
import { metadataUsersMigration } from './migration.js';
import { PressesExtension } from './presses.extension.js';

/** The sender keeps scheduled messages and their metadata. This is the router's side of both. */
export const reminders: RouterFeature = {
  controllers: [MetadataUsersController],
  migrations: [metadataUsersMigration],
  actions: [RemindAction, CancelReminderAction],
  extensions: [CancelsExtension, PressesExtension],
  holdings: [withheld('metadata_users')],
};
