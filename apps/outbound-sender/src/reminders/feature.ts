import { scheduleMigrations } from '#outbox';
import { type Feature, retentionProvider, scheduleProvider } from '#service';
import { SCHEMA } from '../schema.js';
import { PRESSABLES_KEPT_MS } from './holdings.js';
import { jobsByIdMigration, remindersMigration } from './migration.js';
import { Orders } from './orders.js';
import { PressNotice } from './press-notice.js';
import { PressesController } from './presses.controller.js';
import { ReminderIntake } from './reminder-intake.js';
import { RemindersRepository } from './reminders.repository.js';
import { Scheduler } from './scheduler.js';
import { Withdrawals } from './withdrawals.js';
import { WithdrawalsRepository } from './withdrawals.repository.js';

const PRESSABLES = { table: `${SCHEMA}.pressables`, column: 'sent_at' };

export const reminders: Feature = {
  controllers: [PressesController],
  providers: [
    scheduleProvider,
    RemindersRepository,
    Scheduler,
    Withdrawals,
    WithdrawalsRepository,
    Orders,
    ReminderIntake,
    PressNotice,
    retentionProvider(PRESSABLES_KEPT_MS, PRESSABLES),
  ],
  migrations: [...scheduleMigrations(SCHEMA), remindersMigration, jobsByIdMigration],
};
