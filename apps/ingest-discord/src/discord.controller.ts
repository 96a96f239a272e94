import { Controller, Post, Req, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { type WebhookRequest, Webhooks } from '#ingest';

@Controller('webhooks/discord')
export class DiscordController {
  constructor(private readonly webhooks: Webhooks) {}

  @Post(':botId')
  receive(@Req() request: WebhookRequest, @Res() reply: FastifyReply): Promise<void> {
    return this.webhooks.handle('discord', request, reply);
  }
}
