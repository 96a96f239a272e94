import { Injectable } from '@nestjs/common';
import type { BotEvent } from '#contracts';
import { Outbox } from '#outbox';
import { LiveConfig } from '#tenancy';
import type { Consequences } from '../actions/action.js';
import type { Conclusion, Extension, OwnRoute } from '../extensions/extension.js';
import { confirmationAfter } from './confirmation.js';
import { muteChangeOf, muteEffectsOf } from './consent.js';
import { Moves } from './moves.js';
import type { MuteChange } from './mutes.js';
import { WhatsAppNames } from './names.js';

interface Told {
  event: BotEvent;
  change: Omit<MuteChange, 'atMs'>;
}

/** Keeps track of whether and where chats can be reached. It takes no event away from the tenant's routes. */
@Injectable()
export class ConsentExtension implements Extension {
  constructor(
    private readonly config: LiveConfig,
    private readonly names: WhatsAppNames,
    private readonly moves: Moves,
    private readonly outbox: Outbox,
  ) {}

  routesFor(): OwnRoute[] {
    return [this.moves.route];
  }

  /** On arrival, so that a STOP holds while the tenant's handler is down. */
  notice(events: readonly BotEvent[]): Promise<void> | undefined {
    const told: Told[] = [];
    for (const event of events) {
      const tenant = this.config.tenant(event.tenant_id);
      const change = tenant && muteChangeOf(event, tenant);
      if (change) told.push({ event, change });
    }
    const hasNews = told.length > 0 || events.some(({ migration }) => migration);
    return hasNews ? this.write(told).then(() => this.moves.follow(events)) : undefined;
  }

  record(conclusion: Conclusion): Consequences | undefined {
    const confirmation = confirmationAfter(conclusion);
    return confirmation && { shipments: [confirmation] };
  }

  private async write(told: Told[]): Promise<void> {
    const users = await this.names.usersOf(told.map(({ event }) => event));
    const effects = told.flatMap(({ event, change }, index) =>
      muteEffectsOf({ ...event, user: users[index] }, change),
    );
    if (effects.length > 0) await this.outbox.add([], effects);
  }
}
