import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { findFreePort } from '#local-infra';
import { until } from './until.js';

const STATUS_ERROR = 2;

export interface CollectedSpan {
  name: string;
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  failed: boolean;
  attributes: Record<string, unknown>;
}

function valuesOf(attributes: { key: string; value: object }[]) {
  return Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));
}

/** Receives OTLP over HTTP as JSON. */
export class SpanCollector {
  readonly spans: CollectedSpan[] = [];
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
    const collector = new SpanCollector(await findFreePort());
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

  /** Waits until a trace has `count` spans, and returns all that it has. */
  async trace(traceId: string, count: number) {
    const spans = () => this.spans.filter((span) => span.traceId === traceId);
    await until(`the trace has ${count} spans`, () => spans().length >= count);
    return spans();
  }

  stop() {
    this.server.close().closeAllConnections();
  }

  private add(body: string) {
    for (const { scopeSpans } of JSON.parse(body).resourceSpans) {
      for (const { status, attributes, ...span } of scopeSpans.flatMap(({ spans }) => spans)) {
        this.spans.push({ ...span, failed: status.code === STATUS_ERROR, attributes: valuesOf(attributes) });
      }
    }
  }
}
