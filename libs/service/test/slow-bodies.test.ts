import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { allowSlowBody, excuseSlowBodies } from '../src/http/slow-bodies.js';

it("lets an excused body outlast the server's timeout, but not its own", async () => {
  const server = createServer({ connectionsCheckingInterval: 20 }, (incoming, response) => {
    if (incoming.url !== '/plain') allowSlowBody(incoming, incoming.url === '/long' ? 60_000 : 600);
    void text(incoming).then(
      (body) => response.end(body),
      () => undefined,
    );
  }).on('clientError', (_error, socket) => socket.destroy());
  excuseSlowBodies(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  const begin = (path: string) => {
    const upload = request({ host: '127.0.0.1', port, path, method: 'POST' });
    upload.write('slow ');
    return upload;
  };

  const long = begin('/long');
  // Only now, since it cannot be excused before its headers are read.
  await once(server, 'request');
  server.requestTimeout = server.headersTimeout = 500;
  await Promise.all(['/plain', '/short'].map((path) => once(begin(path), 'error')));
  const [response] = await once(long.end('but whole'), 'response');

  expect(await text(response)).toBe('slow but whole');
});
