import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { WebSocketServer } from 'ws';
import { Connection } from '../src/gateway/connection.js';

const HELLO = { op: 10, d: { heartbeat_interval: 1e9 } };

async function serve(frames: object[]) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  onTestFinished(() => server.close());
  await once(server, 'listening');
  const heard: string[] = [];
  const closed = once(server, 'connection').then(async ([socket]) => {
    socket.on('message', (data) => heard.push(String(data)));
    for (const frame of frames) socket.send(JSON.stringify(frame));
    return (await once(socket, 'close'))[0];
  });
  return { server, heard, closed, url: `ws://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

function connect(url: string, mayIdentify = async () => true) {
  const ignore = () => undefined;
  const handlers = { mayIdentify, resumePoint: ignore, onReady: ignore, onDispatch: ignore };
  return new Connection({ url, token: 't', intents: 1, shardId: 0, shardCount: 1, ...handlers });
}

it.each([
  ['a frame that cannot be read', { op: 0, t: 'READY', s: 1, d: null }, 'resume'],
  ['a request to reconnect', { op: 7 }, 'resume'],
  ['a refused session', { op: 9, d: false }, 'identify'],
])('ends at %s, with a code that leaves a session open', async (_, frame, next) => {
  const { url, closed } = await serve([HELLO, frame]);
  expect(await connect(url).run(() => false)).toMatchObject({ next });
  expect(await closed).toBe(4200);
});

it('does not identify when leave cannot be had', async () => {
  const { url, heard, closed } = await serve([HELLO]);
  await connect(url, () => Promise.reject(new Error('Postgres is away'))).run(() => false);
  await closed;
  expect(heard).toEqual([]);
});

it('keeps its session when nothing listens', async () => {
  const { url, server } = await serve([]);
  await new Promise((resolve) => server.close(resolve));
  expect(await connect(url).run(() => false)).toEqual({
    next: 'resume',
    detail: expect.stringContaining('ECONNREFUSED'),
  });
});

it('can be ended while its socket is still opening', async () => {
  const connection = connect((await serve([HELLO])).url);
  const running = connection.run(() => false);
  connection.end({ next: 'resume', detail: 'handover' });
  expect(await running).toMatchObject({ detail: 'handover' });
});
