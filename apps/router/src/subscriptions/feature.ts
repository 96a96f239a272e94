import { DAY_MS } from '#contracts';
import { retentionProvider } from '#service';
import type { RouterFeature } from '../extensions/extension.js';
import { SCHEMA } from '../schema.js';
import { Audience } from './audience.js';
import { ConsentExtension } from './consent.extension.js';
import { Entries } from './entries.js';
import { Herald } from './herald.js';
import { HOLDINGS } from './holdings.js';
import { endByUserMigration, subscriptionsMigration, usernameMutesMigration } from './migration.js';
import { Moves } from './moves.js';
import { WhatsAppNames } from './names.js';
import { SubscribeAction, UnsubscribeAction } from './rules.js';
import { SubscriptionsController } from './subscriptions.controller.js';
import { SubscriptionsExtension } from './subscriptions.extension.js';
import { SubscriptionsRepository } from './subscriptions.repository.js';
import { SubscriptionsService } from './subscriptions.service.js';

/** Longer than any platform repeats an event. */
const KEEP_ENDED_MS = 8 * DAY_MS;

const ENDED = [
  { table: `${SCHEMA}.subscriptions`, column: 'retired_at' },
  { table: `${SCHEMA}.mutes`, column: 'lifted_at' },
];

export const subscriptions: RouterFeature = {
  controllers: [SubscriptionsController],
  providers: [
    Audience,
    Entries,
    Herald,
    Moves,
    SubscriptionsRepository,
    SubscriptionsService,
    WhatsAppNames,
    retentionProvider(KEEP_ENDED_MS, ...ENDED),
  ],
  actions: [UnsubscribeAction, SubscribeAction],
  extensions: [SubscriptionsExtension, ConsentExtension],
  migrations: [subscriptionsMigration, usernameMutesMigration, endByUserMigration],
  holdings: HOLDINGS,
};
