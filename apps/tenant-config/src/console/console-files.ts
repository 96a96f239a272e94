import staticFiles from '@fastify/static';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { packageFile } from '#settings';

const FOLDER = packageFile('dist/console/');

/** The page holds a token and shows what strangers wrote: no inline code, no HTML from strings, no other host. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join('; ');

const HEADERS = {
  'content-security-policy': POLICY,
  'cross-origin-opener-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};

/** A file whose name outlasts an upgrade, so a browser must ask each time whether it has changed. */
function uncached(path: string): (request: unknown, reply: FastifyReply) => FastifyReply {
  return (_request, reply) => reply.sendFile(path, FOLDER, { maxAge: 0, immutable: false });
}

/** Serves the built console. Every address but an asset's gets the one page, which routes by itself. */
export async function site(server: FastifyInstance): Promise<void> {
  server.addHook('onRequest', (_request, reply, done) => {
    void reply.headers(HEADERS);
    done();
  });
  // Their names change with their content.
  await server.register(staticFiles, {
    root: `${FOLDER}assets`,
    prefix: '/console/assets/',
    immutable: true,
    maxAge: '365d',
  });
  server.get('/console/assets/licenses.txt', uncached('assets/licenses.txt'));
  server.get('/console', uncached('index.html'));
  server.get('/console/*', uncached('index.html'));
}
