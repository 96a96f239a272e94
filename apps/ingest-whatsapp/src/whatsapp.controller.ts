import { Controller, Get, Header, Param, Post, Query, Req, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { answerHandshake } from '#channels';
import { type WebhookRequest, Webhooks } from '#ingest';
import { Refusal } from '#service';

@Controller('webhooks/whatsapp')
export class WhatsAppController {
  constructor(private readonly webhooks: Webhooks) {}

  @Get(':botId')
  @Header('x-content-type-options', 'nosniff')
  async handshake(@Param('botId') botId: string, @Query() query: Record<string, unknown>): Promise<string> {
    const challenge = answerHandshake(await this.webhooks.botOf('whatsapp', botId), query);
    if (challenge === undefined) throw new Refusal('forbidden', 'the mode or the verify token is wrong');
    return challenge;
  }

  @Post(':botId')
  receive(@Req() request: WebhookRequest, @Res() reply: FastifyReply): Promise<void> {
    return this.webhooks.handle('whatsapp', request, reply);
  }
}
