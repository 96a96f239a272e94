import { Injectable } from '@nestjs/common';
import type { BotEvent } from '#contracts';
import { Outbox } from '#outbox';
import { LiveConfig } from '#tenancy';
import type { Consequences } from '../actions/action.js';
import type { Conclusion, Extension, OwnRoute } from '../extensions/extension.js';
import { confirmationAfter } from './confirmation.js';
import { muteChangeOf, muteEffectsOf } from './consent.js';
import { Moves } from './moves.js';
import { WhatsAppNames } from './names.js';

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
    const telling = events.filter((event) => event.migration ?? this.changeOf(event));
    return telling.length > 0 ? this.write(telling) : undefined;
  }

  record(conclusion: Conclusion): Consequences | undefined {
    const confirmation = confirmationAfter(conclusion);
    return confirmation && { shipments: [confirmation] };
  }

  private changeOf(event: BotEvent): ReturnType<typeof muteChangeOf> {
    const tenant = this.config.tenant(event.tenant_id);
    return tenant && muteChangeOf(event, tenant);
  }

  private async write(events: BotEvent[]): Promise<void> {
    const changing = events.filter((event) => this.changeOf(event));
    const users = await this.names.usersOf(changing);
    const effects = changing.flatMap((event, index) => {
      const change = this.changeOf(event);
      return change ? muteEffectsOf({ ...event, user: users[index] }, change) : [];
    });
    if (effects.length > 0) await this.outbox.add([], effects);
    await this.moves.follow(events);
  }
}
