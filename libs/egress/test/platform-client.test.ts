import { expect, it, onTestFinished, vi } from 'vitest';
import { until } from '../../../test/support/until.js';
import { PlatformClient } from '../src/platform-client.js';
import { serve } from './server.js';

const threads = vi.hoisted(() => []);

// A real thread, but from the bundle, since it cannot run the source.
vi.mock('../src/call-thread.js', async (importOriginal) => {
  const { CallThread } = await importOriginal();
  class BundledCallThread extends CallThread {
    constructor() {
      super(new URL('../../../dist/cli/assets/call-thread-main.js', import.meta.url));
      threads.push(this);
    }
  }
  return { CallThread: BundledCallThread };
});

it('makes its calls itself before its thread is ready and after it has ended', async () => {
  const { url } = await serve((request, response) => request.pipe(response));
  const client = new PlatformClient({ telegram: url });
  onTestFinished(() => client.close());
  const echo = async (body) =>
    (await client.call({ channel: 'telegram' }, { method: 'POST', path: '/echo', headers: {}, body })).body;

  client.callFromOwnThread();
  const [thread] = threads;
  const send = vi.spyOn(thread, 'send');
  expect(await echo('before')).toBe('before');
  await until('the thread is ready', () => thread.isReady);
  expect(await echo('during')).toBe('during');
  await thread.close();
  expect(await echo('after')).toBe('after');
  expect(send.mock.calls.map(([{ body }]) => JSON.parse(body))).toEqual(['during']);
});
