import type { AddressInfo } from 'node:net';
import { Inject, Injectable } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';
import { adapterFor } from '#channels';
import type { Attachment, BotEvent } from '#contracts';
import { ownUrl, SETTINGS, type Settings } from '#settings';
import { createLog } from '#telemetry';
import { LiveConfig } from '#tenancy';
import {
  LINK_LIFETIME_MS,
  MEDIA_ROUTE,
  type MediaLink,
  RELAY_LIFETIME_MS,
  sealLink,
  sealRelayLink,
} from './link.js';

/** Of a name or a type in a link, which must fit in a request line. */
const LABEL_LENGTH_MAX = 255;

const log = createLog('media');

/** An attachment, with all that is needed to fetch it once its event is gone. */
export interface HeldFile extends Pick<MediaLink, 'bot_id' | 'channel' | 'source'> {
  attachment: Attachment;
}

export function filesOf(event: BotEvent): HeldFile[] {
  if (event.gathered) return event.gathered.flatMap(filesOf);
  const { bot_id, channel } = event;
  return event.attachments.map((attachment) => ({
    bot_id,
    channel,
    source: adapterFor(channel).media.sourceOf(event, attachment),
    attachment,
  }));
}

/** Gives attachments their links. */
@Injectable()
export class MediaLinks {
  private base: string | undefined;

  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly config: LiveConfig,
    private readonly http: HttpAdapterHost,
  ) {
    this.base = (settings.RELEVO_MEDIA_URL ?? settings.RELEVO_PUBLIC_URL)?.replace(/\/+$/, '');
  }

  /** The event's attachments, each with a link that works for an hour from now. */
  attachmentsOf(event: BotEvent): Attachment[] {
    return filesOf(event).map((file) => this.withLink(event.tenant_id, file));
  }

  /** A URL for a reply's attachment with `upload`, through any of the tenant's bots. */
  relayLinkTo(tenant_id: string, { bot_id, channel, source }: HeldFile): string {
    const expires_at_ms = Date.now() + RELAY_LIFETIME_MS;
    return sealRelayLink(this.config.keys, { tenant_id, bot_id, channel, source, expires_at_ms });
  }

  withLink(tenant_id: string, { bot_id, channel, source, attachment }: HeldFile): Attachment {
    const expires_at_ms = Date.now() + LINK_LIFETIME_MS;
    const path = sealLink(this.config.keys, {
      tenant_id,
      bot_id,
      channel,
      source,
      // The end of a name holds its extension.
      name: attachment.name?.slice(-LABEL_LENGTH_MAX),
      mime_type: attachment.mime_type?.slice(0, LABEL_LENGTH_MAX),
      expires_at_ms,
    });
    this.base ??= this.ownAddress();
    return { ...attachment, url: this.base + path, expires_at: new Date(expires_at_ms).toISOString() };
  }

  private ownAddress(): string {
    const fastify = this.http.httpAdapter.getInstance<FastifyInstance>();
    if (!fastify.hasRoute({ method: 'GET', url: MEDIA_ROUTE }))
      log.warn('media links lead to this process, which does not run outbound-sender; set RELEVO_MEDIA_URL');

    const { HOST, PORT } = this.settings;
    return ownUrl(HOST, (fastify.server.address() as AddressInfo | null)?.port ?? PORT);
  }
}
