import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { afterAll, expect, it } from 'vitest';
import { Downloader } from '../src/index.js';

const BYTES_MAX = 1000;
const downloader = new Downloader([], BYTES_MAX);
const server = createServer(({ url }, response) => {
  if (url === '/moved') return response.writeHead(302, { location: '/stated/1' }).end();
  const [, framing, size] = url.split('/');
  return response
    .writeHead(200, framing === 'stated' ? { 'content-length': size } : {})
    .end(Buffer.alloc(Number(size)));
});
await once(server.listen(0, '127.0.0.1'), 'listening');

const open = (path, isTrusted = true) =>
  downloader.open({
    url: `http://127.0.0.1:${server.address().port}${path}`,
    headers: {},
    isTrusted,
    signal: new AbortController().signal,
  });

afterAll(async () => {
  await downloader.close();
  server.close();
});

it.each(['stated', 'chunked'])('streams a %s file of the greatest size', async (framing) => {
  expect(await buffer((await open(`/${framing}/${BYTES_MAX}`)).body)).toHaveLength(BYTES_MAX);
});

it('refuses a file that is said to be too large, and cuts off one that turns out to be', async () => {
  expect(await open(`/stated/${BYTES_MAX + 1}`)).toMatchObject({ kind: 'too_large' });
  await expect(buffer((await open(`/chunked/${BYTES_MAX + 1}`)).body)).rejects.toThrow('max size');
});

it('follows no redirect', async () => {
  expect(await open('/moved')).toMatchObject({ status: 302 });
});

it('reaches a private address only when trusted', async () => {
  expect(await open('/stated/1', false)).toMatchObject({ kind: 'forbidden' });
});
