import { expect, it, onTestFinished, vi } from 'vitest';
import { ReadingTime } from '#service';

it("refuses a tenant's large bodies and Markdown once it has had its share, and nothing else", async () => {
  let nowMs = performance.now();
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => nowMs);
  onTestFinished(() => clock.mockRestore());
  const time = new ReadingTime(1000);
  const [small, large] = [Buffer.alloc(16_384), Buffer.alloc(16_385)];
  const [read, readSlowly] = [() => 'read', () => (nowMs += 1000)];
  for (const tenantId of [undefined, 'acme']) await time.onBody(tenantId, large, readSlowly);

  const refusal = { kind: 'too_many', retryAfterMs: expect.closeTo(1900, -2) };
  await expect(time.onBody('acme', large, read)).rejects.toMatchObject(refusal);
  await expect(time.onText('acme', { format: 'markdown' }, read)).rejects.toMatchObject(refusal);
  expect([
    time.onBody('acme', small, read),
    time.onText('acme', {}, read),
    time.onBody(undefined, large, read),
    await time.onBody('globex', large, read),
  ]).toEqual(Array(4).fill('read'));
});
