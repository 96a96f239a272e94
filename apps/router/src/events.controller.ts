import { Get } from '@nestjs/common';
import type { JobRecord } from '#contracts';
import { Lanes } from '#lanes';
import {
  ApiController,
  CheckedQuery,
  type HistoryQuery,
  historyQuerySchema,
  IdParam,
  listHistory,
  type Page,
  showHistory,
} from '#service';

@ApiController('events')
export class EventsController {
  constructor(private readonly lanes: Lanes) {}

  @Get()
  list(@CheckedQuery(historyQuerySchema) query: HistoryQuery): Promise<Page<JobRecord>> {
    return listHistory(this.lanes.history, query);
  }

  @Get(':id')
  get(@IdParam() id: string): Promise<JobRecord> {
    return showHistory(this.lanes.history, 'event', id);
  }
}
