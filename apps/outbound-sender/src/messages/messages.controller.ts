import { Controller } from '@nestjs/common';
import { type JobRecord, messagesApi, type Page } from '#contracts';
import { Lanes } from '#lanes';
import { listHistory, type RequestTo, Serves, showHistory } from '#service';
import { Deliveries } from '../deliveries/deliveries.js';
import { MessagesService } from './messages.service.js';

@Controller()
export class MessagesController {
  constructor(
    private readonly messages: MessagesService,
    private readonly lanes: Lanes,
    private readonly deliveries: Deliveries,
  ) {}

  @Serves(messagesApi.send)
  async send({ body, headers }: RequestTo<typeof messagesApi.send>): Promise<{ id: string }> {
    return { id: await this.messages.accept(body, headers['idempotency-key']?.toString()) };
  }

  @Serves(messagesApi.list)
  async list({ caller, query }: RequestTo<typeof messagesApi.list>): Promise<Page<JobRecord>> {
    const page = await listHistory(this.lanes.history, caller, query);
    return { ...page, data: await this.deliveries.update(caller, page.data) };
  }

  @Serves(messagesApi.get)
  async get({ caller, params }: RequestTo<typeof messagesApi.get>): Promise<JobRecord | undefined> {
    const record = await showHistory(this.lanes.history, caller, 'message', params.id);
    return (await this.deliveries.update(caller, [record]))[0];
  }
}
