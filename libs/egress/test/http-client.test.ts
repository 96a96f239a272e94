import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { HttpClient, parseAddressRange } from '#egress';
import { until } from '../../../test/support/until.js';
import { LOOPBACK, serve } from './server.js';

const ALLOW_LOOPBACK = [parseAddressRange(LOOPBACK.address)];

function senderOf(client) {
  onTestFinished(() => client.close());
  return (url, changes = {}) =>
    client.send({
      method: 'POST',
      url,
      headers: {},
      body: '',
      timeoutMs: 20_000,
      answerBytesMax: 100,
      ...changes,
    });
}

/** Time limits pass only when the test says so; sockets stay real. */
function controlTimers() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
}

describe('a guarded client', () => {
  it.each(['127.0.0.1', '2130706433', '0x7f.1', '127.1', '[::ffff:127.0.0.1]', 'handler.test'])(
    'does not connect to a loopback server written as %s',
    async (host) => {
      const { seen, port } = await serve();
      const send = senderOf(HttpClient.guarded([], (_name, done) => done(null, [LOOPBACK])));
      expect(await send(`http://${host}:${port}/secret-path`)).toEqual({
        kind: 'forbidden',
        detail: expect.stringMatching(/^[^/]+RELEVO_EGRESS_ALLOW[^/]+$/),
      });
      expect(seen.connections).toBe(0);
    },
  );

  it('reaches an address that the operator listed, by name or by number', async () => {
    const { port, url } = await serve();
    const send = senderOf(HttpClient.guarded(ALLOW_LOOPBACK, (_name, done) => done(null, [LOOPBACK])));
    expect(await send(url)).toMatchObject({ kind: 'answered', body: Buffer.from('ok') });
    expect(await send(`http://handler.test:${port}`)).toMatchObject({
      kind: 'answered',
      body: Buffer.from('ok'),
    });
  });

  it('dials the answer that it checked, and checks again when the name changes its answer', async () => {
    const { seen, port } = await serve((_request, response) =>
      response.setHeader('connection', 'close').end(),
    );
    const resolver = vi
      .fn((_name, done) => done(null, [{ address: '127.0.0.2', family: 4 }]))
      .mockImplementationOnce((_name, done) => done(null, [LOOPBACK]));
    const send = senderOf(HttpClient.guarded(ALLOW_LOOPBACK, resolver));

    expect((await send(`http://handler.test:${port}`)).kind).toBe('answered');
    expect(resolver).toHaveBeenCalledTimes(1);
    expect((await send(`http://handler.test:${port}`)).kind).toBe('forbidden');
    expect(seen.connections).toBe(1);
  });

  it('calls a name that does not resolve unreachable', async () => {
    const send = senderOf(HttpClient.guarded([], (_name, done) => done(new Error('no such name'), [])));
    expect(await send('http://handler.test')).toEqual({ kind: 'unreachable', detail: 'no such name' });
  });

  it('sends nothing after it gave up waiting for a connection', async () => {
    const { seen, port } = await serve();
    let resolveName;
    const send = senderOf(HttpClient.guarded(ALLOW_LOOPBACK, (_name, done) => (resolveName = done)));
    expect((await send(`http://handler.test:${port}`, { timeoutMs: 1 })).kind).toBe('unreachable');

    const done = await until('the name is asked for', () => resolveName);
    done(null, [LOOPBACK]);
    await until('the late connection is dropped', () => seen.closed > 0);
    expect(seen.paths).toEqual([]);
  });
});

describe.each([
  ['guarded', () => HttpClient.guarded(ALLOW_LOOPBACK)],
  ['trusting', () => HttpClient.trusting()],
])('an exchange of a %s client', (_, createClient) => {
  it('carries the request there and the answer back', async () => {
    const { seen, url } = await serve((request, response) =>
      request.pipe(response.writeHead(201, { 'x-echo': `${request.method} ${request.headers['x-mark']}` })),
    );
    const result = await senderOf(createClient())(`${url}/a?b=c`, {
      headers: { 'x-mark': '1' },
      body: 'ñ😀',
    });
    expect(result).toMatchObject({
      kind: 'answered',
      status: 201,
      headers: { 'x-echo': 'POST 1' },
      body: Buffer.from('ñ😀'),
    });
    expect(seen.paths).toEqual(['/a?b=c']);
  });

  it.each([302, 307])('returns a %i instead of following it', async (status) => {
    const { seen, url } = await serve((_request, response) =>
      response.writeHead(status, { location: '/next' }).end(),
    );
    expect(await senderOf(createClient())(url)).toMatchObject({ kind: 'answered', status });
    expect(seen.paths).toEqual(['/']);
  });

  it('takes an answer of exactly the largest size', async () => {
    const { url } = await serve((_request, response) => response.end('x'.repeat(100)));
    expect(await senderOf(createClient())(url)).toMatchObject({ body: Buffer.from('x'.repeat(100)) });
  });

  it('hangs up on a larger answer without waiting for its end', async () => {
    const { seen, url } = await serve((_request, response) => response.write('x'.repeat(101)));
    expect((await senderOf(createClient())(url)).kind).toBe('too_large');
    await until('the connection is closed', () => seen.closed > 0);
  });

  it.each([
    ['never begins', () => undefined],
    ['never ends', (_request, response) => response.write('x')],
  ])('times out and hangs up on an answer that %s', async (_name, answer) => {
    const { seen, url } = await serve(answer);
    controlTimers();
    const sending = senderOf(createClient())(url, { timeoutMs: 500 });
    await until('the request has arrived', () => seen.paths.length > 0);
    vi.advanceTimersByTime(500);
    expect(await sending).toEqual({ kind: 'timeout', detail: 'no answer within 500 ms' });
    await until('the connection is closed', () => seen.closed > 0);
  });

  it('says unreachable when the request cannot have left, as after a failed TLS handshake', async () => {
    const { seen, url } = await serve();
    expect((await senderOf(createClient())(url.replace('http', 'https'))).kind).toBe('unreachable');
    expect(seen.paths).toEqual([]);
  });

  it.each([
    ['before the answer', (request) => request.socket.destroy()],
    ['within the answer', (request, response) => response.write('half', () => request.socket.destroy())],
  ])('says disconnected, and does not resend, when the line drops %s', async (_name, answer) => {
    const { seen, url } = await serve(answer);
    expect((await senderOf(createClient())(url)).kind).toBe('disconnected');
    expect(seen.paths).toEqual(['/']);
  });

  it('says disconnected when cancelled after the request left', async () => {
    const cancelling = new AbortController();
    const { url } = await serve(() => cancelling.abort());
    expect((await senderOf(createClient())(url, { signal: cancelling.signal })).kind).toBe('disconnected');
  });

  it('sends nothing when cancelled beforehand', async () => {
    const { seen, url } = await serve();
    expect((await senderOf(createClient())(url, { signal: AbortSignal.abort() })).kind).toBe('unreachable');
    expect(seen.paths).toEqual([]);
  });
});
