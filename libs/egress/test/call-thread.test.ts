import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { until } from '../../../test/support/until.js';
import { CallThread } from '../src/call-thread.js';
import { serve } from './server.js';

const BUNDLE = new URL('../../../dist/cli/assets/', import.meta.url);

async function startThread() {
  const thread = new CallThread(new URL('call-thread-main.js', BUNDLE));
  onTestFinished(() => thread.close());
  await until('the thread is ready', () => thread.isReady);
  const send = (url, changes = {}) =>
    thread.send({
      method: 'POST',
      url,
      headers: {},
      body: '',
      timeoutMs: 30_000,
      answerBytesMax: 100,
      ...changes,
    });
  return { thread, send };
}

describe('the call thread', () => {
  it('lies beside the bundled code that starts it', () => {
    const starters = readdirSync(BUNDLE).filter((name) =>
      readFileSync(new URL(name, BUNDLE), 'utf8').includes('new URL("call-thread-main.js", import.meta.url)'),
    );
    expect(starters).toHaveLength(1);
  });

  it('carries the request there and the answer back', async () => {
    const { url } = await serve((request, response) =>
      request.pipe(response.writeHead(201, { 'x-echo': `${request.method} ${request.headers['x-mark']}` })),
    );
    const { send } = await startThread();
    expect(await send(url, { headers: { 'x-mark': '1' }, body: 'ñ😀' })).toMatchObject({
      kind: 'answered',
      status: 201,
      headers: { 'x-echo': 'POST 1' },
      body: 'ñ😀',
    });
  });

  it('gives each call its own answer, whatever their order, as it uses their numbers again', async () => {
    const held = new Map();
    const { url } = await serve((request, response) => held.set(request.url.slice(1), response));
    const { send } = await startThread();
    const results = new Map();
    const begin = async (...names) => {
      for (const name of names) results.set(name, send(`${url}/${name}`));
      await until('they arrive', () => names.every((name) => held.has(name)));
    };
    const end = async (...names) => {
      for (const name of names) held.get(name).end(name);
      for (const name of names) expect(await results.get(name)).toMatchObject({ body: name });
    };

    await begin('a', 'b', 'c');
    await end('c', 'a');
    await begin('d', 'e', 'f');
    await end('e', 'b', 'f', 'd');
  });

  it('returns failures as values, and goes on', async () => {
    const { url } = await serve((_request, response) => response.end('x'.repeat(50)));
    const { send } = await startThread();
    const results = await Promise.all([send('no URL'), send(url, { answerBytesMax: 10 }), send(url)]);
    expect(results.map(({ kind }) => kind)).toEqual(['unreachable', 'too_large', 'answered']);
  });

  it('says of a call in flight at its end that it may have arrived, and takes no more', async () => {
    const { seen, url } = await serve(() => undefined);
    const { thread, send } = await startThread();
    const result = send(url);
    await until('it arrives', () => seen.paths.length === 1);
    await thread.close();
    expect(await result).toMatchObject({ kind: 'disconnected' });
    expect(thread.isReady).toBe(false);
  });
});
