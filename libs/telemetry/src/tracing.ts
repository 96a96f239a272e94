import { randomUUID } from 'node:crypto';
import {
  type Attributes,
  isSpanContextValid,
  ROOT_CONTEXT,
  type SpanContext,
  SpanKind,
  SpanStatusCode,
  trace,
  type Tracer,
} from '@opentelemetry/api';

export { SpanKind };

const EXPORTER_SETTINGS = [
  'OTEL_TRACES_EXPORTER',
  'OTEL_EXPORTER_OTLP_ENDPOINT',
  'OTEL_EXPORTER_OTLP_TRACES_ENDPOINT',
];

let tracer: Tracer | undefined;

export interface Span {
  traceId: string;
  /** The W3C header that makes later spans, in any process, children of this one. */
  traceparent: string;
  end(errorType?: string): void;
}

export interface SpanOptions {
  kind: SpanKind;
  /** A `traceparent`. Without one, the span begins a new trace. */
  parent?: string;
  attributes: Attributes;
}

/** Exports spans if the environment names somewhere to send them. Returns what flushes them at exit. */
export async function startTracing(serviceName: string): Promise<() => Promise<void>> {
  if (!EXPORTER_SETTINGS.some((name) => process.env[name])) return () => Promise.resolve();
  const { NodeSDK } = await import('@opentelemetry/sdk-node');
  const sdk = new NodeSDK({
    serviceName: process.env.OTEL_SERVICE_NAME ?? serviceName,
    metricReaders: [],
    logRecordProcessors: [],
  });
  sdk.start();
  tracer = trace.getTracer('relevo');
  return () => sdk.shutdown();
}

function contextOf(traceparent: string): SpanContext {
  const [, traceId = '', spanId = '', flags = '00'] = traceparent.split('-');
  return { traceId, spanId, traceFlags: Number.parseInt(flags, 16), isRemote: true };
}

export function traceIdOf(traceparent: string | undefined): string {
  return traceparent?.slice(3, 35) ?? '';
}

/** With no exporter there are no spans, but logs and dead letters still need one id for each message. */
function unrecordedSpan(parent: string | undefined): Span {
  const traceId = parent === undefined ? randomUUID().replaceAll('-', '') : traceIdOf(parent);
  return { traceId, traceparent: parent ?? `00-${traceId}-${traceId.slice(16)}-00`, end: () => undefined };
}

/** Parents are passed by hand: a batch holds many traces at once, so an ambient context would mix them. */
export function startSpan(name: string, { kind, parent, attributes }: SpanOptions): Span {
  if (!tracer) return unrecordedSpan(parent);
  const context = parent === undefined ? ROOT_CONTEXT : trace.setSpanContext(ROOT_CONTEXT, contextOf(parent));
  const span = tracer.startSpan(name, { kind, attributes }, context);
  const own = span.spanContext();
  // The SDK is there but turned off.
  if (!isSpanContextValid(own)) return unrecordedSpan(parent);
  const { traceId, spanId, traceFlags } = own;
  return {
    traceId,
    traceparent: `00-${traceId}-${spanId}-0${traceFlags & 1}`,
    end(errorType): void {
      if (errorType !== undefined) {
        span
          .setAttribute('error.type', errorType)
          .setStatus({ code: SpanStatusCode.ERROR, message: errorType });
      }
      span.end();
    },
  };
}
