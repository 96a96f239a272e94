import { Controller } from '@nestjs/common';
import { type Arrival, Drains } from '#broker';
import { andThen, type Soon } from '#concurrency';
import {
  type BotEvent,
  eventSchema,
  flatten,
  isOwnEvent,
  MIGRATION_NOTE,
  type Parcel,
  type Shipment,
  shipMessage,
} from '#contracts';
import { Lanes, type Placement } from '#lanes';
import { Outbox } from '#outbox';
import { TenantTerms } from '#quotas';
import { LiveConfig } from '#tenancy';
import { standInFor } from '../answering/courtesies.js';
import { EventProcessor } from '../event.processor.js';
import { Extensions } from '../extensions/extensions.js';
import { Aliases } from '../identity/aliases.js';
import { answerIdFor } from '../quotas/queries.js';
import { tollOf } from '../quotas/toll.js';
import { RouteTable } from '../routing/route-table.js';
import { accountNoticeOf, factsNoteOf, isUnreadStatus, statusNoteOf } from './notes.js';

@Controller()
export class EventIntakeController {
  constructor(
    private readonly lanes: Lanes,
    private readonly processor: EventProcessor,
    private readonly config: LiveConfig,
    private readonly aliases: Aliases,
    private readonly outbox: Outbox,
    private readonly terms: TenantTerms,
    private readonly extensions: Extensions,
    private readonly routes: RouteTable,
  ) {}

  @Drains('relevo.events')
  async store(arrivals: Arrival[]): Promise<void> {
    await this.terms.known();
    await this.lanes.intake.accept(
      arrivals,
      eventSchema,
      (event) => this.placementOf(event),
      (parcels) => this.sift(parcels),
    );
  }

  private placementOf(event: BotEvent): Soon<Placement> {
    return andThen(this.processor.gateOf(event), (gate) => ({
      gate,
      botId: event.bot_id,
      fingerprint: answerIdFor(event),
      ...tollOf(event),
      // Statuses would outnumber everything else in a chat's history.
      ...(event.type !== 'status' && { chatId: event.chat?.id, phone: event.user?.phone }),
    }));
  }

  /** All that this writes is safe to write again, so it need not commit with the jobs. */
  private async sift(parcels: Parcel<BotEvent>[]): Promise<Parcel<BotEvent>[]> {
    const standIns = await Promise.all(
      parcels.map((parcel) => this.standInOf(parcel)).filter((standIn) => standIn !== undefined),
    );
    const shipments = [...flatten(parcels.map((parcel) => this.shipmentsOf(parcel))), ...standIns].filter(
      (shipment) => shipment !== undefined,
    );
    const [resolved] = await Promise.all([
      this.aliases.resolve(parcels.filter(({ body }) => !isUnreadStatus(body))),
      shipments.length > 0 && this.outbox.add(shipments.map((shipment) => this.outbox.rowOf(shipment))),
    ]);
    await this.extensions.notice(
      resolved.filter(({ body, replay }) => replay === 0 && !isOwnEvent(body)).map(({ body }) => body),
    );
    return this.extensions.sift(resolved.filter(({ body }) => body.platform_type !== MIGRATION_NOTE));
  }

  private shipmentsOf(parcel: Parcel<BotEvent>): (Shipment | undefined)[] {
    const { body: event, replay } = parcel;
    if (isUnreadStatus(event)) return [statusNoteOf(parcel)];
    if (replay > 0 || isOwnEvent(event)) return [];
    return [factsNoteOf(event, this.config.bot(event.bot_id)), accountNoticeOf(event)];
  }

  /** A query takes one answer, so an existing bot's must not find Relevo's there first. */
  private standInOf({ body: event, replay }: Parcel<BotEvent>): Promise<Shipment | undefined> | undefined {
    if (replay > 0 || isOwnEvent(event)) return undefined;
    const standIn = standInFor(event, this.config.tenant(event.tenant_id));
    return (
      standIn &&
      this.routes.isForDropIn(event).then((isTaken) => (isTaken ? undefined : shipMessage(standIn)))
    );
  }
}
