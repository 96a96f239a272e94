import { Get, Headers, HttpCode, Post } from '@nestjs/common';
import { type CallRequest, callRequestSchema, type JobRecord } from '#contracts';
import { Lanes } from '#lanes';
import {
  ApiController,
  CheckedQuery,
  type HistoryQuery,
  historyQuerySchema,
  IdParam,
  JsonBody,
  listHistory,
  type Page,
  showHistory,
} from '#service';
import { CallsService } from './calls.service.js';

@ApiController('calls')
export class CallsController {
  constructor(
    private readonly calls: CallsService,
    private readonly lanes: Lanes,
  ) {}

  @Post()
  @HttpCode(202)
  async make(
    @JsonBody(callRequestSchema) request: CallRequest,
    @Headers('idempotency-key') key?: string,
  ): Promise<{ id: string }> {
    return { id: await this.calls.accept(request, key) };
  }

  /** Calls share their lanes with messages, and history tells the two apart only once they have ended. */
  @Get()
  async list(@CheckedQuery(historyQuerySchema) query: HistoryQuery): Promise<Page<JobRecord>> {
    const page = await listHistory(this.lanes.history, query);
    return { ...page, data: page.data.filter(({ kind, courtesy }) => kind === 'call' && !courtesy) };
  }

  @Get(':id')
  get(@IdParam() id: string): Promise<JobRecord> {
    return showHistory(this.lanes.history, 'call', id);
  }
}
