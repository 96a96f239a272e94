import { expect, it, onTestFinished, vi } from 'vitest';
import { readingBody, readingText } from '#service';

it("refuses a tenant's large bodies and Markdown once it has had its share, and nothing else", async () => {
  let nowMs = performance.now();
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => nowMs);
  onTestFinished(() => clock.mockRestore());
  const [small, large] = [Buffer.alloc(16_384), Buffer.alloc(16_385)];
  const [read, readSlowly] = [() => 'read', () => (nowMs += 1000)];
  for (const tenantId of [undefined, 'acme']) await readingBody(tenantId, large, readSlowly);

  await expect(readingBody('acme', large, read, 1000)).rejects.toMatchObject({
    kind: 'too_many',
    retryAfterMs: expect.closeTo(1900, -2),
  });
  expect([
    readingBody('acme', small, read, 0),
    readingText('acme', {}, read),
    readingBody(undefined, large, read, 0),
    await readingBody('globex', large, read, 0),
  ]).toEqual(Array(4).fill('read'));

  const markdown = readingText('acme', { format: 'markdown' }, () => nowMs);
  const restedAtMs = (nowMs += 2000);
  expect(await markdown).toBe(restedAtMs);
});
