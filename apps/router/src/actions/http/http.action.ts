import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Webhook } from 'standardwebhooks';
import { type HandlerEvent, type HttpAction, LIMITS } from '#contracts';
import { endCall, HttpClient } from '#egress';
import { MediaLinks } from '#media';
import { SETTINGS, type Settings } from '#settings';
import { SpanKind } from '#telemetry';
import { Typing } from '../../answering/typing.js';
import type { Action, ActionContext, ActionResult } from '../action.js';
import { readAnswer } from './read-answer.js';

/** Posts the event to the tenant's own code, signed by Standard Webhooks. */
@Injectable()
export class HttpHandlerAction implements Action<'http'>, OnApplicationShutdown {
  readonly defaultConcurrency = 64;
  private readonly http: HttpClient;

  constructor(
    @Inject(SETTINGS) settings: Settings,
    private readonly media: MediaLinks,
    private readonly typing: Typing,
  ) {
    this.http = HttpClient.guarded(settings.RELEVO_EGRESS_ALLOW);
  }

  async run(
    { url, secret, timeout_ms, typing = true }: HttpAction,
    context: ActionContext,
  ): Promise<ActionResult> {
    const { event, attempt } = context;
    const body = JSON.stringify({
      ...event,
      attachments: this.media.attachmentsOf(event),
      attempt,
      state: await context.loadState(),
    } satisfies HandlerEvent);
    const now = new Date();
    const span = context.span.child({ name: 'call handler', kind: SpanKind.CLIENT });
    const headers = {
      'content-type': 'application/json',
      'user-agent': 'Relevo',
      'webhook-id': event.id,
      'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
      'webhook-signature': new Webhook(secret).sign(event.id, now, body),
      traceparent: span.traceparent,
    };
    const timeoutMs = Math.max(1, Math.min(timeout_ms, Math.ceil(context.handleByMs - now.getTime())));
    const bounds = { timeoutMs, answerBytesMax: LIMITS.answerBytes };
    const answering = this.http.send({ method: 'POST', url, headers, body, ...bounds });
    const result = await (typing ? this.typing.during(event, answering) : answering);
    endCall(span, { method: 'POST', url }, result);
    return readAnswer(result, Date.now());
  }

  onApplicationShutdown(): Promise<void> {
    return this.http.close();
  }
}
