import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** A local server that records requests. `answer` returns `[status, body]`, or nothing to leave one hanging. */
export async function startStubApi(answer) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const { pathname: path, searchParams } = new URL(incoming.url, 'http://stub');
    const sent = await text(incoming);
    const request = {
      method: incoming.method,
      path,
      query: Object.fromEntries(searchParams),
      authorization: incoming.headers.authorization,
      body: sent === '' ? undefined : JSON.parse(sent),
    };
    requests.push(request);
    const [status, body] = answer(request, response) ?? [];
    if (status) response.writeHead(status).end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${server.address().port}`, requests, stop };
}
