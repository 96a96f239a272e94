import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { reservePort } from './ports.js';
import { until } from './until.js';

const STATUS_ERROR = 2;

export interface CollectedSpan {
  name: string;
  service: string;
  instance?: string;
  ms: number;
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  failed: boolean;
  attributes: Record<string, unknown>;
}

export function valuesOf(attributes: { key: string; value: object }[]) {
  return Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));
}

/** Receives OTLP over HTTP as JSON. */
export class SpanCollector {
  readonly spans: CollectedSpan[] = [];
  readonly metrics: { name: string }[] = [];
  private readonly server = createServer((request, response) => {
    void text(request).then(
      (body) => {
        this.add(body);
        response.writeHead(200, { 'content-type': 'application/json' }).end('{}');
      },
      () => response.destroy(),
    );
  });

  private constructor(private readonly port: number) {}

  static async start() {
    const collector = new SpanCollector(await reservePort());
    await once(collector.server.listen(collector.port, '127.0.0.1'), 'listening');
    return collector;
  }

  /** The settings that send a process's spans here without delay. */
  get env() {
    return {
      OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${this.port}`,
      OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
      OTEL_BSP_SCHEDULE_DELAY: '50',
    };
  }

  /** Waits until a trace has `count` spans of that name, and none whose parent is missing. Returns all that it has. */
  trace(traceId: string, name: string, count = 1) {
    return until(`the trace has ${count} of "${name}"`, () => {
      const spans = this.spans.filter((span) => span.traceId === traceId);
      const isWhole = spans.every(({ parentSpanId: id }) => !id || spans.some(({ spanId }) => spanId === id));
      return isWhole && spans.filter((span) => span.name === name).length >= count && spans;
    }) as Promise<CollectedSpan[]>;
  }

  stop() {
    this.server.close().closeAllConnections();
  }

  private add(body: string) {
    const { resourceSpans = [], resourceMetrics = [] } = JSON.parse(body);
    for (const { scopeMetrics } of resourceMetrics)
      this.metrics.push(...scopeMetrics.flatMap(({ metrics }) => metrics));
    for (const { resource, scopeSpans } of resourceSpans) {
      for (const { status, attributes, ...span } of scopeSpans.flatMap(({ spans }) => spans)) {
        this.spans.push({
          ...span,
          service: valuesOf(resource.attributes)['service.name'],
          instance: valuesOf(resource.attributes)['service.instance.id'],
          ms: (span.endTimeUnixNano - span.startTimeUnixNano) / 1e6,
          failed: status.code === STATUS_ERROR,
          attributes: valuesOf(attributes),
        });
      }
    }
  }
}
