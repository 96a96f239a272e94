import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

export const LOOPBACK = { address: '127.0.0.1', family: 4 };

export async function serve(answer = (_request, response) => response.end('ok')) {
  const seen = { connections: 0, closed: 0, paths: [] };
  const server = createServer((request, response) => {
    seen.paths.push(request.url);
    answer(request, response);
  });
  server.on('connection', (socket) => {
    seen.connections += 1;
    socket.on('close', () => (seen.closed += 1));
  });
  await once(server.listen(0, LOOPBACK.address), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();
  return { seen, port, url: `http://${LOOPBACK.address}:${port}` };
}
