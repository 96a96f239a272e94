import { randomUUID } from 'node:crypto';
import * as otel from '@opentelemetry/api';

export { SpanKind } from '@opentelemetry/api';

const tracers = new Map<string, otel.Tracer>();

export interface Operation {
  name: string;
  kind: otel.SpanKind;
  attributes?: otel.Attributes;
  /** For something that began before anyone was there to note it, as a wait does. In Unix milliseconds. */
  startedAtMs?: number;
}

export interface Span {
  readonly traceId: string;
  /** The W3C header that makes later spans, in any process, children of this one. */
  readonly traceparent: string;
  readonly isRecorded: boolean;
  child(operation: Operation): Span;
  describe(attributes: otel.Attributes): void;
  end(errorType?: string): void;
}

/** Where a span stands. Parents are passed by hand: a batch holds many traces, which an ambient context would mix. */
export interface Origin {
  service: string;
  tenantId: string | null;
  /** A `traceparent`. Without one, the span begins a new trace. */
  parent?: string;
}

export function traceIdOf(traceparent: string | undefined): string {
  return traceparent?.slice(3, 35) ?? '';
}

/** A message that is not sampled still needs one id for its logs, its history and its dead letter. */
class UnrecordedSpan implements Span {
  readonly isRecorded = false;
  readonly traceId: string;

  constructor(readonly traceparent: string) {
    this.traceId = traceIdOf(traceparent);
  }

  child(): Span {
    return this;
  }

  describe(): void {}

  end(): void {}
}

class RecordedSpan implements Span {
  readonly isRecorded = true;
  readonly traceId: string;

  constructor(
    readonly traceparent: string,
    private readonly span: otel.Span,
    private readonly origin: Origin,
  ) {
    this.traceId = traceIdOf(traceparent);
  }

  child(operation: Operation): Span {
    return startSpan({ ...this.origin, parent: this.traceparent }, operation);
  }

  describe(attributes: otel.Attributes): void {
    this.span.setAttributes(attributes);
  }

  end(errorType?: string): void {
    if (errorType !== undefined) {
      this.span.setAttribute('error.type', errorType);
      this.span.setStatus({ code: otel.SpanStatusCode.ERROR, message: errorType });
    }
    this.span.end();
  }
}

function contextOf(traceparent: string | undefined): otel.Context {
  if (traceparent === undefined) return otel.ROOT_CONTEXT;
  const [, traceId = '', spanId = '', flags = '00'] = traceparent.split('-');
  const traceFlags = Number.parseInt(flags, 16);
  return otel.trace.setSpanContext(otel.ROOT_CONTEXT, { traceId, spanId, traceFlags, isRemote: true });
}

/** The id begins with the time, so that history's indexes of traces grow at one end, as W3C's rules allow. */
function newTraceparent(): string {
  const [seconds, random] = [Math.floor(Date.now() / 1000).toString(16), randomUUID()];
  const spanId = random.slice(24) + random.slice(9, 13);
  return `00-${seconds}${random.slice(0, 8)}${spanId}-${spanId}-00`;
}

export function recordSpansOf(service: string, tracer: otel.Tracer): void {
  tracers.set(service, tracer);
}

export function startSpan(origin: Origin, { name, kind, attributes, startedAtMs }: Operation): Span {
  const { service, tenantId, parent } = origin;
  const span = tracers
    .get(service)
    ?.startSpan(
      name,
      { kind, startTime: startedAtMs, attributes: { tenant_id: tenantId ?? undefined, ...attributes } },
      contextOf(parent),
    );
  // The context is not valid when the SDK is there but turned off.
  if (!span || !otel.isSpanContextValid(span.spanContext()))
    return new UnrecordedSpan(parent ?? newTraceparent());
  const { traceId, spanId, traceFlags } = span.spanContext();
  const traceparent = `00-${traceId}-${spanId}-0${traceFlags & 1}`;
  return span.isRecording() ? new RecordedSpan(traceparent, span, origin) : new UnrecordedSpan(traceparent);
}
