import { Get, Headers, HttpCode, Post } from '@nestjs/common';
import { type JobRecord, type SendRequest, sendRequestSchema } from '#contracts';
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
import { Deliveries } from '../deliveries/deliveries.js';
import { MessagesService } from './messages.service.js';

@ApiController('messages')
export class MessagesController {
  constructor(
    private readonly messages: MessagesService,
    private readonly lanes: Lanes,
    private readonly deliveries: Deliveries,
  ) {}

  @Post()
  @HttpCode(202)
  async send(
    @JsonBody(sendRequestSchema) request: SendRequest,
    @Headers('idempotency-key') key?: string,
  ): Promise<{ id: string }> {
    return { id: await this.messages.accept(request, key) };
  }

  @Get()
  async list(@CheckedQuery(historyQuerySchema) query: HistoryQuery): Promise<Page<JobRecord>> {
    const page = await listHistory(this.lanes.history, query);
    return { ...page, data: await this.deliveries.update(page.data) };
  }

  @Get(':id')
  async get(@IdParam() id: string): Promise<JobRecord | undefined> {
    const [record] = await this.deliveries.update([await showHistory(this.lanes.history, 'message', id)]);
    return record;
  }
}
