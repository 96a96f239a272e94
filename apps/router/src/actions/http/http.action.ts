import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { type HttpAction, LIMITS } from '#contracts';
import { endCall, HttpClient } from '#egress';
import { MediaLinks } from '#media';
import { SETTINGS, type Settings } from '#settings';
import { createLog, SpanKind } from '#telemetry';
import { Typing } from '../../answering/typing.js';
import type { Action, ActionContext, ActionResult } from '../action.js';
import { readInTurn } from '../answer-time.js';
import { handlerEventOf } from '../handler-event.js';
import { readAnswer } from '../read-answer.js';
import { redacted, withoutAddress } from '../redaction.js';
import { timeLeftMs } from '../time-left.js';
import { signedHeaders } from './signed-headers.js';

const log = createLog('router');

/** Posts the event to the tenant's code or the operator's, signed by Standard Webhooks. */
@Injectable()
export class HttpHandlerAction implements Action<'http'>, OnApplicationShutdown {
  readonly key = 'http';
  readonly defaultConcurrency = 64;
  private readonly guarded: HttpClient;
  private readonly trusting = HttpClient.trusting();

  constructor(
    @Inject(SETTINGS) settings: Settings,
    private readonly media: MediaLinks,
    private readonly typing: Typing,
  ) {
    this.guarded = HttpClient.guarded(settings.RELEVO_EGRESS_ALLOW);
  }

  async run(
    { url, secret, previous_secret, overlap_until, timeout_ms, typing = true, isOperators }: HttpAction,
    context: ActionContext,
  ): Promise<ActionResult> {
    const { event, tenant } = context;
    const body = JSON.stringify(await handlerEventOf(context, this.media));
    const span = context.span.child({ name: 'call handler', kind: SpanKind.CLIENT });
    const headers = {
      'content-type': 'application/json',
      'user-agent': 'Relevo',
      ...signedHeaders({ secret, previous_secret, overlap_until }, event.id, body),
      traceparent: span.traceparent,
    };
    const timeoutMs = timeLeftMs(context, timeout_ms);
    const bounds = { timeoutMs, answerBytesMax: LIMITS.answerBytes };
    const http = isOperators ? this.trusting : this.guarded;
    const answering = http.send({ method: 'POST', url, headers, body, ...bounds });
    const result = await (typing ? this.typing.during(event, answering) : answering);
    endCall(span, { method: 'POST', url }, result);
    if (!isOperators || (result.kind === 'answered' && result.status < 300)) {
      const read = (): ActionResult =>
        redacted(readAnswer(result, Date.now()), tenant, secret, previous_secret);
      return readInTurn(tenant, result, read);
    }

    // The tenant can read its dead letters and history, so the whole cause goes to the operator's log alone.
    const cause = result.kind === 'answered' ? `it answered ${result.status}` : result.detail;
    const { tenant_id, trace_id } = event;
    log.warn("the operator's handler failed", { tenant_id, trace_id, host: URL.parse(url)?.host, cause });
    return readAnswer(withoutAddress(result), Date.now());
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all([this.guarded.close(), this.trusting.close()]);
  }
}
