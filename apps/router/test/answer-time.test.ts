import { randomUUID } from 'node:crypto';
import { expect, it, onTestFinished, vi } from 'vitest';
import { MIB } from '#contracts';
import { readInTurn } from '../src/actions/answer-time.js';
import { fillInTurn } from '../src/actions/template-variables.js';

const large = { kind: 'answered', body: Buffer.alloc(MIB) };

it.each<[string, (tenant: object, work: () => unknown) => unknown]>([
  ['filling templates', (tenant, work) => fillInTurn([], { tenant, event: {} } as never, undefined, work)],
  ['reading a large answer', (tenant, work) => readInTurn(tenant as never, large as never, work)],
])('rests a tenant that was slow at %s, and lets another go first', async (_what, inTurn) => {
  let nowMs = performance.now();
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => nowMs);
  onTestFinished(() => clock.mockRestore());
  const [slow, other] = [{ id: randomUUID() }, { id: randomUUID() }];
  await inTurn(slow, () => (nowMs += 100));

  const done: string[] = [];
  const resting = inTurn(slow, () => done.push('slow'));
  await inTurn(other, () => done.push('other'));
  expect(done).toEqual(['other']);
  nowMs += 1000;
  await resting;
  expect(done).toEqual(['other', 'slow']);
});
