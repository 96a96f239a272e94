import type { Server } from 'node:http';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import type { FastifyError, FastifyReply } from 'fastify';
import { endOfTurn } from '#concurrency';
import { LIMITS } from '#contracts';
import type { AddressRange } from '#egress';
import { sendProblem } from './problem.filter.js';
import { excuseSlowBodies } from './slow-bodies.js';

/** Longer than the idle timeout of common load balancers, so that they close a connection first. */
const KEEP_ALIVE_MS = 75_000;
const REAP_INTERVAL_MS = 100;
const LAST_REQUEST_MS = 4000;

/** Fastify's router turns some paths away before any filter sees them. */
function refusePath({ code }: FastifyError, _request: unknown, reply: FastifyReply): void {
  if (code === 'FST_ERR_MAX_PARAM_LENGTH') sendProblem(reply, { status: 404, detail: 'nothing has that id' });
  else sendProblem(reply, { status: 400, detail: 'the path is not a valid URL' });
}

/** A closing server reaps its idle connections once, and stops timing requests: either could hold up the exit. */
function reapConnections(server: Server): void {
  setInterval(() => server.closeIdleConnections(), REAP_INTERVAL_MS).unref();
  setTimeout(() => server.closeAllConnections(), LAST_REQUEST_MS).unref();
}

/** Leaves every body as bytes: webhooks are signed over them, and `@Serves` parses the rest. */
export function createHttpAdapter(trustedProxies: readonly AddressRange[]): FastifyAdapter {
  const adapter = new FastifyAdapter({
    bodyLimit: LIMITS.requestBodyBytes,
    frameworkErrors: refusePath,
    keepAliveTimeout: KEEP_ALIVE_MS,
    requestTimeout: LIMITS.requestTimeoutMs,
    trustProxy:
      trustedProxies.length > 0 && trustedProxies.map(([address, bits]) => `${address.toString()}/${bits}`),
    // Relevo has no middleware, and its runner would look at every request.
    skipMiddie: true,
    // A request that reached a closing server is served, and its connection closed after it.
    return503OnClosing: false,
    http: { requestTimeout: LIMITS.requestTimeoutMs, connectionsCheckingInterval: 1000 },
  });
  const fastify = adapter.getInstance();
  excuseSlowBodies(fastify.server);
  // Requests handled side by side take much less CPU than each between two reads from the kernel.
  fastify.addHook('onRequest', endOfTurn);
  fastify.addHook('preClose', (done) => {
    reapConnections(fastify.server);
    done();
  });
  fastify.removeAllContentTypeParsers();
  // JSON is named as well, since Fastify remembers only a parser that it found by name.
  for (const type of ['application/json', '*'])
    fastify.addContentTypeParser(type, { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
  return adapter;
}
