import { once } from 'node:events';
import { Readable } from 'node:stream';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { HttpMethod } from '#channels';
import { DAY_MS, PROXY_LIMITS } from '#contracts';
import { describeFailure } from '#service';
import { NEVER_A_PAGE } from '../media/file-headers.js';
import { lifetimeOf } from '../media/lifetime.js';
import type { Apology, Dialect, ProxyAnswer } from './dialect.js';
import { DiscordDialect } from './discord/dialect.js';
import { TelegramDialect } from './telegram/dialect.js';
import { WhatsAppDialect } from './whatsapp/dialect.js';

const METHODS: HttpMethod[] = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'];

/** 24 days. JavaScript's timers fire at once if they are set much further ahead, and a client would then spin. */
const RETRY_AFTER_MAX_MS = 24 * DAY_MS;

/** Every 429 names a wait, since some libraries otherwise try again at once. */
export function apologyOf(error: unknown): Apology {
  const { status, detail, retryAfterMs = PROXY_LIMITS.waitMs } = describeFailure(error);
  return status === 429
    ? { status, detail, retryAfterMs: Math.min(retryAfterMs, RETRY_AFTER_MAX_MS) }
    : { status, detail };
}

/** A platform's shape has no room for the cause, and a header also tells Relevo's refusals from the platform's. */
function apologise(dialect: Dialect, error: unknown): ProxyAnswer {
  const apology = apologyOf(error);
  const { status, headers, body } = dialect.word(apology);
  const { retryAfterMs } = apology;
  const wait = retryAfterMs === undefined ? {} : { 'retry-after': String(Math.ceil(retryAfterMs / 1000)) };
  const cause = apology.detail.replace(/[^ -~]/g, '?');
  return { status, headers: { ...wait, 'relevo-refusal': cause, ...headers }, body };
}

async function serve(dialect: Dialect, request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> {
  const [over, answered] = [new AbortController(), new AbortController()];
  reply.raw.once('close', () => over.abort());
  const { status, headers, body } = await dialect
    .serve({
      method: request.method as HttpMethod,
      path: request.url.slice(dialect.prefix.length),
      incoming: request.raw,
      address: request.ip,
      signal: over.signal,
      served: once(answered.signal, 'abort'),
    })
    .catch((error: unknown) => apologise(dialect, error));
  answered.abort();
  // Some callers read no answer until they have written all of their upload.
  request.raw.unpipe().resume();
  if (body instanceof Readable) lifetimeOf(reply.raw);
  return reply
    .status(status)
    .headers({ ...headers, ...NEVER_A_PAGE })
    .send(body);
}

/** Routes `/proxy`. It is not a controller: bodies must stay streams, and errors have each platform's shape. */
@Injectable()
export class FrontDoor implements OnModuleInit {
  private readonly dialects: Dialect[];

  constructor(
    private readonly host: HttpAdapterHost,
    telegram: TelegramDialect,
    discord: DiscordDialect,
    whatsApp: WhatsAppDialect,
  ) {
    this.dialects = [telegram, discord, whatsApp];
  }

  onModuleInit(): void {
    void this.host.httpAdapter.getInstance<FastifyInstance>().register((scope, _options, done) => {
      scope.removeAllContentTypeParsers();
      scope.addContentTypeParser('*', (_request, _body, parsed) => parsed(null));
      for (const dialect of this.dialects)
        scope.route({
          method: METHODS,
          url: `${dialect.prefix}/*`,
          exposeHeadRoute: false,
          handler: (request, reply) => serve(dialect, request, reply),
        });
      done();
    });
  }
}
