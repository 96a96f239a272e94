import { Controller } from '@nestjs/common';
import { type Arrival, Drains } from '#broker';
import { eventSchema } from '#contracts';
import { Lanes } from '#lanes';
import { RouteTable } from './routing/route-table.js';

@Controller()
export class EventsController {
  constructor(
    private readonly lanes: Lanes,
    private readonly routes: RouteTable,
  ) {}

  @Drains('relevo.events')
  store(arrivals: Arrival[]): Promise<void> {
    return this.lanes.intake.accept(arrivals, eventSchema, (event) => this.routes.gateOf(event));
  }
}
