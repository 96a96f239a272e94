import { FastifyAdapter } from '@nestjs/platform-fastify';
import { LIMITS } from '#contracts';

/** Longer than the idle timeout of common load balancers, so that they close a connection first. */
const KEEP_ALIVE_MS = 75_000;

/** Leaves every body as bytes: webhooks are signed over them, and `JsonBody` parses the rest. */
export function createHttpAdapter(): FastifyAdapter {
  const adapter = new FastifyAdapter({
    bodyLimit: LIMITS.requestBodyBytes,
    keepAliveTimeout: KEEP_ALIVE_MS,
    requestTimeout: LIMITS.requestTimeoutMs,
    // A request that reached a closing server is served, and its connection closed after it.
    return503OnClosing: false,
    http: { requestTimeout: LIMITS.requestTimeoutMs, connectionsCheckingInterval: 1000 },
  });
  const fastify = adapter.getInstance();
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
  return adapter;
}
