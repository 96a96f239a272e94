import { Controller } from '@nestjs/common';
import { eventsApi, type JobRecord, type Page } from '#contracts';
import { Lanes } from '#lanes';
import { listHistory, type RequestTo, Serves, showHistory } from '#service';

@Controller()
export class EventsController {
  constructor(private readonly lanes: Lanes) {}

  @Serves(eventsApi.list)
  list({ caller, query }: RequestTo<typeof eventsApi.list>): Promise<Page<JobRecord>> {
    return listHistory(this.lanes.history, caller, query);
  }

  @Serves(eventsApi.get)
  get({ caller, params }: RequestTo<typeof eventsApi.get>): Promise<JobRecord> {
    return showHistory(this.lanes.history, caller, 'event', params.id);
  }
}
