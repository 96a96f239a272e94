import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { DEFAULT_METRICS_PORT, type Settings } from '#settings';
import { collectProcessMetrics, createLog, metricsRegistry } from '#telemetry';
import { explainListenError } from './listen-error.js';

/** Serves `/metrics` on its own port, which need not be public. */
export async function startMetricsServer({ HOST, METRICS_PORT }: Settings): Promise<Server> {
  collectProcessMetrics();
  const server = createServer((request, response) => {
    if (request.url?.split('?')[0] !== '/metrics') return void response.writeHead(404).end();
    return void metricsRegistry.metrics().then(
      (text) => response.writeHead(200, { 'content-type': metricsRegistry.contentType }).end(text),
      () => response.writeHead(500).end(),
    );
  });
  const port = METRICS_PORT ?? DEFAULT_METRICS_PORT;
  try {
    await once(server.listen(port, HOST), 'listening');
  } catch (error) {
    const explained = explainListenError(error, 'METRICS_PORT', HOST, port);
    // A second copy on one machine should start; a port that was asked for must be had.
    if (METRICS_PORT !== undefined) throw explained;
    createLog('http').warn('running without /metrics', { error: explained.message });
  }
  return server;
}
