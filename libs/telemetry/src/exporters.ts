import { randomUUID } from 'node:crypto';
import { context, metrics, trace } from '@opentelemetry/api';
import type { NodeSDK, NodeSDKConfiguration } from '@opentelemetry/sdk-node';
import { pushMetricsThrough } from './metrics.js';
import { recordSpansOf } from './tracing.js';

const TRACE_SETTINGS = [
  'OTEL_TRACES_EXPORTER',
  'OTEL_EXPORTER_OTLP_ENDPOINT',
  'OTEL_EXPORTER_OTLP_TRACES_ENDPOINT',
];

/** Without it, replicas would push their metrics into one series. */
const INSTANCE_ID = randomUUID();

/** `OTEL_SERVICE_NAME` names a service that runs alone. Several keep their own names, and it is their namespace. */
async function startSdk(
  service: string,
  isAlone: boolean,
  options: Partial<NodeSDKConfiguration>,
): Promise<NodeSDK> {
  const { NodeSDK, resources } = await import('@opentelemetry/sdk-node');
  const given = process.env.OTEL_SERVICE_NAME || undefined;
  const namespace = resources.resourceFromAttributes({
    'service.namespace': (!isAlone && given) || 'relevo',
    'service.instance.id': INSTANCE_ID,
  });
  const sdk = new NodeSDK({
    serviceName: (isAlone && given) || service,
    resource: resources.defaultResource().merge(namespace),
    textMapPropagator: null,
    logRecordProcessors: [],
    ...options,
  });
  sdk.start();
  // Spans name their parents themselves, and the next SDK could not register its context over this one.
  context.disable();
  return sdk;
}

/** Exports whichever of spans and metrics the `OTEL_*` variables ask for. Returns what flushes them at exit. */
export async function startExporters(
  processName: string,
  services: readonly string[],
): Promise<() => Promise<unknown>> {
  const sdks: NodeSDK[] = [];
  if (TRACE_SETTINGS.some((name) => process.env[name])) {
    // A name belongs to a provider, and the SDK hands one out only by making it the global one.
    for (const service of services) {
      sdks.push(await startSdk(service, services.length === 1, { metricReaders: [] }));
      recordSpansOf(service, trace.getTracer('relevo'));
      trace.disable();
    }
  }
  if (process.env.OTEL_METRICS_EXPORTER?.includes('otlp')) {
    sdks.push(await startSdk(processName, true, { spanProcessors: [] }));
    pushMetricsThrough(metrics.getMeter('relevo'));
  }
  return () => Promise.all(sdks.map((sdk) => sdk.shutdown()));
}
