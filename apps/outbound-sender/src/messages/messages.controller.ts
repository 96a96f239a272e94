import { Get, Headers, HttpCode, Post } from '@nestjs/common';
import { type SendRequest, sendRequestSchema } from '#contracts';
import { ApiController, IdParam, JsonBody } from '#service';
import { MessagesService } from './messages.service.js';

@ApiController('messages')
export class MessagesController {
  constructor(private readonly messages: MessagesService) {}

  @Post()
  @HttpCode(202)
  async send(
    @JsonBody(sendRequestSchema) request: SendRequest,
    @Headers('idempotency-key') key?: string,
  ): Promise<{ id: string }> {
    return { id: await this.messages.accept(request, key) };
  }

  @Get(':id')
  get(@IdParam() id: string): Promise<object> {
    return this.messages.describe(id);
  }
}
